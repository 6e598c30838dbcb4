// A game's code cannot pick its allocator by the thread that it happens to run on. So a strategy
// may serve only call sites that always run on their subsystem's own thread.
#pragma once

#include "profile/workload.h"

typedef struct {
    bool *stray_sites; // by site: it also runs on a thread other than its subsystem's
    bool *beside_main; // by subsystem: its thread is not the recording's busiest
} ThreadHabits;

// Free both arrays afterwards, whatever the outcome.
bool threads_study(Workload *workload, ThreadHabits *habits, GError **error);
