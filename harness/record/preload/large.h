// Reports how much of each large block is resident when the block ends. Games reserve big buffers
// and hardly touch them, and a replay that wrote to every page would time the kernel instead.
#pragma once

#include "record/preload/recorder.h"

enum { LARGE_SIZE = 1 << 20, LARGE_BUCKETS_LOG2 = 12 };

// Blocks in each bucket, so that the usual free costs one load.
extern _Atomic uint8_t large_counts[1 << LARGE_BUCKETS_LOG2];

void large_reset(void);
void large_report_all(void);
void large_insert(void *block, size_t size);
size_t large_take(void *block);

ALWAYS_INLINE size_t large_bucket(const void *block) {
    return (uintptr_t)block * UINT64_C(0x9e3779b97f4a7c15) >> (64 - LARGE_BUCKETS_LOG2);
}

ALWAYS_INLINE void large_add(void *block, size_t size) {
    if (UNLIKELY(size >= LARGE_SIZE)) {
        large_insert(block, size);
    }
}

// If the block is large, reports it and returns its size; otherwise returns 0.
ALWAYS_INLINE size_t large_remove(void *block) {
    return UNLIKELY(large_counts[large_bucket(block)] != 0) ? large_take(block) : 0;
}
