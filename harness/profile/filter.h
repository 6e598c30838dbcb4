// Leaves blocks out of a stream of events. What remains is as valid as a whole trace: threads and
// keys are numbered afresh.
#pragma once

#include "profile/rule.h"
#include "trace/id_map.h"

typedef struct {
    Start start;
    const bool *sites; // true for those to leave out; may be NULL
    bool started;
    uint64_t marks; // of the kind that `start` counts
    GArray *slots;  // bool: whether the block in it is left out
    IdMap threads;
    IdMap keys[2]; // of strings and of resources
    uint32_t thread;
} Filter;

// Null where nothing is to be left out.
Filter *filter_new(Start start, const bool *sites);
void filter_free(Filter *filter);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Filter, filter_free)

// Moves the events that stay to the front, and returns how many they are.
size_t filter_apply(Filter *filter, Event *events, size_t count);
