// What heapduel shares with the starter, which times a game, and with the witness inside the game.
#pragma once

#include <stdint.h>

// The game's LD_PRELOAD, under a name that leaves the starter alone.
#define PRELOAD_VARIABLE "HEAPDUEL_LIVE_PRELOAD"
// The file that the witness appends to.
#define TESTIMONY_VARIABLE "HEAPDUEL_LIVE_TESTIMONY"

enum { RECEIPT_DESCRIPTOR = 3 };

// The starter writes one when every process of the game is gone.
typedef struct {
    int start_error; // errno, if the game could not be started
    int status;      // as from wait
    int left_running;
    int pid;
    uint64_t wall_ns;
    uint64_t cpu_ns;
    uint64_t peak_rss_bytes;
    uint64_t page_faults;
} Receipt;

typedef enum {
    SAW_ARRIVAL,     // a program has loaded the witness; `library` serves its malloc
    SAW_EXEC,        // the process is about to become `program`
    SAW_EXEC_FAILED, // it did not
    SAW_SPAWN,       // the process was started as `program`; it may have arrived already
} Sighting;

typedef struct {
    Sighting saw;
    int pid;
    char program[248];
    char library[768];
} Testimony;
