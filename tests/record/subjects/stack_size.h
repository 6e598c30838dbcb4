// The stacks program asks for blocks whose size is a hash of the stack that libunwind sees.
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { STACK_PROBES = 20000 };

// `offsets` are return addresses within their modules. The first, of the call itself, is left out.
static inline size_t size_for_stack(const uint64_t *offsets, size_t count) {
    uint64_t hash = 0;
    for (size_t i = 1; i < count; i++) {
        hash = (hash + offsets[i]) * UINT64_C(0x9e3779b97f4a7c15);
    }
    return 1 + (hash >> 48);
}
