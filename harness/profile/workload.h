// A trace that is open, surveyed and divided into subsystems: what every later stage works on.
#pragma once

#include "profile/rule.h"
#include "profile/subsystems.h"
#include "trace/reader.h"

#include <jansson.h>

typedef struct {
    char *name; // as the user gave it
    TraceReader *reader;
    const TraceHeader *header;
    const Catalog *catalog;
    Survey survey;
    Subsystems subsystems;
    Start start;    // scans leave out the blocks from before it,
    bool *left_out; // and those of these sites; NULL for none
} Workload;

typedef struct {
    const Rules *rules;         // may be NULL; needed only during the call
    const char *only_subsystem; // NULL for all
} WorkloadOptions;

// `name` is a bundled workload or a trace's path, and `options` may be NULL. The survey and every
// scan hold only the blocks that the options keep, and all marks.
Workload *workload_open(const char *name, const WorkloadOptions *options, GError **error);
void workload_close(Workload *workload);

// Checks quickly that there is something to open.
bool workload_exists(const char *name, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Workload, workload_close)

// Returns false to end the scan early.
typedef bool (*EventSink)(void *context, const Event *events, size_t count);

// Passes every event to `sink`, in order, showing progress under `doing`.
bool workload_scan(Workload *workload, const char *doing, EventSink sink, void *context,
                   GError **error);

// "recording" (of a real program), "model" (of our model game), "table" or "imported".
const char *workload_kind(const TraceHeader *header);

// The workload's identity and totals, as `info` and results give them.
json_t *workload_json(const Workload *workload);
