// Address ranges that are searched by bisection. Each array element starts with a Span.
#pragma once

#include <glib.h>
#include <stdint.h>

typedef struct {
    uint64_t start;
    uint64_t end;
} Span;

static inline int span_compare(const void *left, const void *right) {
    const Span *a = left;
    const Span *b = right;
    return (a->start > b->start) - (a->start < b->start);
}

// In an array sorted by span_compare: the last element that starts at or before the address, if it
// holds the address.
static inline void *span_find(GArray *spans, uint64_t address) {
    size_t size = g_array_get_element_size(spans);
    Span *found = NULL;
    for (size_t low = 0, high = spans->len; low < high;) {
        size_t middle = low + (high - low) / 2;
        Span *span = (Span *)(void *)(spans->data + middle * size);
        if (span->start <= address) {
            found = span;
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return found != NULL && address < found->end ? found : NULL;
}
