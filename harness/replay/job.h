// What the parent and a worker share: the job, and the worker's report on it.
#pragma once

#include "replay/ops.h"

#include <limits.h>
#include <stdatomic.h>

enum { JOB_DESCRIPTOR = 3, LIST_DESCRIPTOR = 4 };
enum { TIMELINE_POINTS = 240 };

typedef enum {
    PASS_PROBE,  // only prove who serves malloc
    PASS_TIME,   // the whole replay
    PASS_FLOOR,  // the same, with an allocator that does nothing
    PASS_LAPS,   // the time at each mark
    PASS_MEMORY, // on an inspected list
    PASS_VERIFY, // on an inspected list
} Pass;

typedef struct {
    Pass pass;
    int allocator;               // index in `allocators`, or -1 for a user's library
    char library[PATH_MAX];      // who must serve malloc
    char own_strategy[PATH_MAX]; // or ""
    bool huge_pages;
    bool paced;  // wait for the recorded time, instead of showing it to the allocator
    bool layout; // a Layout stands in place of the laps
    uint64_t memory_cap;
    ListShape shape;
} Job;

typedef enum {
    OUTCOME_NONE,
    OUTCOME_OK,
    OUTCOME_UNFIT,
    OUTCOME_MISSING,
    OUTCOME_FAILED,
    OUTCOME_OVER_CAP, // only from a worker; launch makes it unfit
} Outcome;

typedef struct {
    uint64_t event;
    uint64_t live_bytes;
    uint64_t footprint_bytes;
    uint64_t rounding_bytes; // inside live blocks, beyond what was asked for
} Reading;

typedef struct {
    Reading peak; // of the footprint
    Reading at_live_peak;
    Reading end;
    Reading timeline[TIMELINE_POINTS]; // the highest footprint in each stretch; event 0 if none
} MemoryReport;

typedef struct {
    Outcome outcome;
    char reason[400];
    char library_path[PATH_MAX];
    char version[64];
    char lacks[32];          // one of malloc's family that another library serves, or ""
    uint64_t start_up_bytes; // resident before the replay
    uint64_t time_ns;
    uint64_t early_ns; // up to the OP_SPLIT
    uint64_t page_faults;
    uint64_t preemptions;
    MemoryReport memory;
    Tally tallies[MAX_UNITS];
} Report;

// A lap is the time so far in nanoseconds, shifted left by one; the lowest bit marks a level.
typedef uint64_t Lap;

typedef struct {
    Job job;
    Report report;
    _Atomic uint64_t heartbeat; // changes as long as the worker gets on
    Lap laps[];                 // PASS_LAPS: one a mark
} Shared;
