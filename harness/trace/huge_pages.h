// Scattered look-ups in a large table spend much of their time on address translation.
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <sys/mman.h>

enum { HUGE_PAGE_BYTES = 2 << 20 };

static inline void ask_for_huge_pages(void *memory, size_t size) {
    size_t skipped = -(uintptr_t)memory % HUGE_PAGE_BYTES;
    if (size >= skipped + HUGE_PAGE_BYTES) {
        madvise((char *)memory + skipped, (size - skipped) / HUGE_PAGE_BYTES * HUGE_PAGE_BYTES,
                MADV_HUGEPAGE);
    }
}
