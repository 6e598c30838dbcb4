// The worker replays one op list once, under the allocator that was preloaded into it.
// It never calls malloc for itself: its tables are shared memory, which the footprint leaves out.
#pragma once

#include "backends/unit.h"
#include "replay/job.h"

extern Shared *shared;

// Reports the outcome and ends the process.
_Noreturn void worker_fail(Outcome outcome, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
_Noreturn void worker_fail_errno(const char *what);

// Zeroed memory, already faulted in.
void *worker_table(size_t count, size_t size);
void worker_table_free(void *table, size_t count, size_t size);

// What the ops work on.
typedef struct {
    void **blocks;  // by slot
    void **handles; // by slot, where a source needs more than the block to take it back
    Unit *units;
    char *nowhere; // the floor's only block
} Machine;

extern Machine machine;
