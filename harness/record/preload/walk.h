// Unwinds the stack, with each function's step read from its unwind table once.
#pragma once

#include "record/preload/recorder.h"

// A word on the stack that the walk relied on: its value, and above CHECK_VALUE_BITS its distance
// in words from the hook's frame.
typedef uint64_t Check;
enum { CHECK_VALUE_BITS = 48 };
#define CHECK_VALUE_MASK ((UINT64_C(1) << CHECK_VALUE_BITS) - 1)

// Any stack that passes a walk's checks would be walked in the same way.
typedef struct {
    Check *returns; // return addresses, the innermost first
    Check *links;   // saved frame pointers, as distances in bytes from the hook's frame
    uint32_t return_count;
    uint32_t link_count;
    uint32_t reach;  // words from the hook's frame to past the last check
    bool repeatable; // if not, only the values of `returns` hold
} Walk;

// `frame` is the hook's frame record: its caller's frame pointer, then the return address.
// `returns` and `links` must each have room for `depth`.
void walk_stack(const uintptr_t *frame, uint32_t depth, Walk *walk);

void walk_reset(void);
// Forgets the steps of code between the addresses. The caller holds the lock.
void walk_forget(uintptr_t start, uintptr_t end);
