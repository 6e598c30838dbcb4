// Gathers each thread's events into longer runs, so that replay changes threads less often.
// Events move only within a short window and never past a mark. Each thread's order stays, and so
// does the order of the events on each block. Slots are renumbered to fit the new order.
#pragma once

#include "profile/workload.h"

typedef struct Batcher Batcher;

Batcher *batcher_new(const Survey *survey, EventSink sink, void *context);
// An EventSink.
bool batcher_add(void *batcher, const Event *events, size_t count);
// Passes on what is left, and frees the batcher.
void batcher_finish(Batcher *batcher);

// Renumbered slots are below the survey's count plus this.
enum { BATCH_WINDOW = 1024 };
