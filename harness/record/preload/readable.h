// Knows how far up from a frame the stack can be read, so that unwinding never faults.
#pragma once

#include "record/preload/recorder.h"

// The part of the thread's own stack that is known to be readable.
typedef struct {
    uintptr_t low;
    uintptr_t size;
    bool at_bottom;
} OwnStack;

extern _Thread_local OwnStack own_stack;

uintptr_t readable_end_slowly(uintptr_t frame);
bool readable_extend(uintptr_t *end, uintptr_t wanted);

// The end of what is known to be readable. On a fiber's stack, that is only the frame's page.
ALWAYS_INLINE uintptr_t readable_end(uintptr_t frame) {
    return LIKELY(frame - own_stack.low < own_stack.size) ? own_stack.low + own_stack.size
                                                          : readable_end_slowly(frame);
}

// Whether all below `wanted` is readable. Asks the kernel about pages past `*end`, and moves it.
ALWAYS_INLINE bool readable_up_to(uintptr_t *end, uintptr_t wanted) {
    return LIKELY(wanted <= *end) || readable_extend(end, wanted);
}
