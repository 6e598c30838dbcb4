#include "chain.h"

/* Free space, listed by address so that neighbours merge. */
typedef struct hd_gap {
    struct hd_gap *next;
    size_t size;
} hd_gap;

_Static_assert(sizeof(hd_gap) <= HD_ALIGN, "the smallest gap holds its own header");

static void *buffer_alloc(void *user, size_t size) {
    hd_buffer *buffer = user;
    if (size > HD_SIZE_MAX) {
        return NULL;
    }
    size = hd_align_up(hd_max(size, 1), HD_ALIGN);
    for (hd_gap **link = &buffer->gaps; *link; link = &(*link)->next) {
        hd_gap *gap = *link;
        if (gap->size == size) {
            *link = gap->next;
            return gap;
        }
        if (gap->size > size) {
            gap->size -= size;
            return (char *)gap + gap->size;
        }
    }
    return NULL;
}

static void merge_with_next(hd_gap *gap) {
    if (gap->next && (uintptr_t)gap + gap->size == (uintptr_t)gap->next) {
        gap->size += gap->next->size;
        gap->next = gap->next->next;
    }
}

static void buffer_free(void *user, void *block, size_t size) {
    hd_buffer *buffer = user;
    hd_gap *before = NULL;
    hd_gap **link = &buffer->gaps;
    while (*link && (uintptr_t)*link < (uintptr_t)block) {
        before = *link;
        link = &before->next;
    }
    hd_gap *gap = block;
    *gap = (hd_gap){.next = *link, .size = hd_align_up(hd_max(size, 1), HD_ALIGN)};
    *link = gap;
    merge_with_next(gap);
    if (before) {
        merge_with_next(before);
    }
}

size_t hd_backing_room(const hd_backing *backing) {
    if (backing->alloc != buffer_alloc) {
        return SIZE_MAX;
    }
    const hd_buffer *buffer = backing->user;
    size_t largest = 0;
    for (const hd_gap *gap = buffer->gaps; gap; gap = gap->next) {
        largest = hd_max(largest, gap->size);
    }
    return largest;
}

hd_backing hd_buffer_backing(hd_buffer *buffer, void *memory, size_t size) {
    size_t padding = hd_align_up((uintptr_t)memory, HD_ALIGN) - (uintptr_t)memory;
    buffer->gaps = NULL;
    if (memory && size >= padding + HD_ALIGN) {
        buffer_free(buffer, (char *)memory + padding, (size - padding) & ~(HD_ALIGN - 1));
    }
    return (hd_backing){.alloc = buffer_alloc, .free = buffer_free, .user = buffer};
}
