// The recording of one program in one process: reads its ring and writes its trace.
#pragma once

#include "record/hindsight.h"
#include "record/listener.h"
#include "record/notes.h"
#include "record/sequence.h"
#include "record/sites.h"
#include "support/output.h"

enum { CAPTURE_BATCH = 4096 };

typedef struct Capture Capture;

// What the captures of a session have in common.
typedef struct {
    const char *path; // drafts are made beside it
    const char *recorder;
    Symbolizer *symbolizer;
    void (*on_exec)(void *context, Capture *capture, const char *program, unsigned flags);
    void *context;
    const RecordOptions *options;
} CaptureSetup;

struct Capture {
    const CaptureSetup *setup;
    Connection connection; // its channel is NULL once the capture has ended
    char *path;            // the program's
    char *name;
    Output *output;
    Sequence sequence;
    Sites *sites;
    Marks marks;
    Files files;
    Hindsight *hindsight;
    Notes *notes;        // NULL until the game sends one
    bool examines_calls; // for notes or for strings

    uint64_t position;
    Record opener; // of the payload that is arriving
    size_t payload_size;
    union {
        unsigned char bytes[MAX_PAYLOAD + sizeof(Record)];
        uint64_t addresses[MAX_STACK_DEPTH];
        ModulePayload module;
    } payload;

    uint64_t start_ns;
    uint64_t time_ns; // the game's own, since start_ns
    bool exited;      // in an orderly way
    bool replaced;    // its process became another program
    bool cut_short;   // it ran on after the capture ended
    bool abandoned;   // as in its channel
    int fatal_signal; // or 0, also where it is not known
};

// Takes over the connection, also when it fails.
Capture *capture_new(const CaptureSetup *setup, Connection connection, uint64_t start_ns,
                     GError **error);
void capture_free(Capture *capture);

uint64_t capture_events(const Capture *capture);
// Reads up to CAPTURE_BATCH records, and returns how many.
size_t capture_drain(Capture *capture);
// Reads the rest and closes the connection. The run time ends at `end_ns` or at the exit.
void capture_end(Capture *capture, uint64_t end_ns);
// Why the trace of an ended capture stops early, or NULL. The caller frees it.
char *capture_shortfall(const Capture *capture);
// Ends the trace file, which is then ready to be committed.
bool capture_finish(Capture *capture, GError **error);
