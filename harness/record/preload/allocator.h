// The game's own allocator, and the recording of calls to it.
#pragma once

#include "record/preload/large.h"
#include "record/preload/modules.h"
#include "record/preload/stack.h"
#include "record/preload/texts.h"

#include <dlfcn.h>

typedef struct {
    void *(*malloc)(size_t);
    void *(*calloc)(size_t, size_t);
    void *(*realloc)(void *, size_t);
    void (*free)(void *);
    void *(*memalign)(size_t, size_t);
    void *(*aligned_alloc)(size_t, size_t);
    int (*posix_memalign)(void **, size_t, size_t);
    void *(*valloc)(size_t);
    void *(*pvalloc)(size_t);
} Allocator;

// Whole once recorder_enter has been called.
extern Allocator next_allocator;

// Stores in `*function` the definition that a hook stands in front of, or NULL.
void find_next(void *function, const char *name);
// Whether calls of `name` come to this library; `first` says where they go.
bool is_first_definition(const char *name, Dl_info *first);

void allocator_resolve(void);
// Whether calls of malloc come to this library first, and if not, the module that takes them.
bool allocator_is_outermost(void);
const char *allocator_interloper(void);

// The frame of the exported hook into which the caller is inlined.
#define HOOK_FRAME() ((const uintptr_t *)__builtin_frame_address(0))

// Ends a call for which recorder_enter gave `recording`, and returns the block.
ALWAYS_INLINE void *allocator_note(bool recording, RecordOp op, void *block, size_t size,
                                   size_t align) {
    if (UNLIKELY(!recording)) {
        return block;
    }
    if (LIKELY(block != NULL)) {
        uint64_t sample = sample_begin();
        uint32_t stack = stack_identify(HOOK_FRAME());
        ring_put(ring_reserve(1), op, (uintptr_t)block, align, size, stack);
        large_add(block, size);
        if (UNLIKELY(recorder.finds_strings) && align == 0) {
            texts_watch(block, size);
        }
        this_thread.last_block = block;
        sample_end(sample);
    }
    recorder_leave();
    return block;
}

ALWAYS_INLINE void *allocator_malloc(size_t size) {
    bool recording = recorder_enter();
    return allocator_note(recording, RECORD_ALLOC, next_allocator.malloc(size), size, 0);
}

ALWAYS_INLINE void allocator_free(void *block) {
    if (block == NULL) {
        return;
    }
    if (UNLIKELY(!recorder_enter())) {
        next_allocator.free(block);
        return;
    }
    uint64_t sample = sample_begin();
    large_remove(block);
    if (UNLIKELY(recorder.finds_strings)) {
        texts_take(block, false);
    }
    modules_watch_free(block, __builtin_return_address(0));
    ring_put(ring_reserve(1), RECORD_FREE, (uintptr_t)block, 0, 0, 0);
    sample_end(sample);
    next_allocator.free(block);
    recorder_leave();
}
