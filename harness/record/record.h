// Records a game and every process that it starts.
#pragma once

#include "record/files.h"

#include <glib.h>
#include <stdbool.h>

enum { RECORD_DEFAULT_DEPTH = 16 };

typedef struct {
    const char *path;     // for the busiest process's trace
    unsigned stack_depth; // 0 for no stacks; at most CATALOG_MAX_DEPTH
    double delay;         // seconds before recording starts
    double duration;      // seconds after which it stops; 0 for the whole run
    bool on_signal;       // SIGUSR1 starts recording, and a second one stops it
    FilePatterns files;
    bool find_strings;
} RecordOptions;

// Runs the command to its end, and gives its exit status, or 128 plus the signal that ended it.
// Leaves the usual ending signals blocked in this process.
bool record_run(char **command, const RecordOptions *options, int *status, GError **error);
