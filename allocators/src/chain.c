#include "chain.h"

#include "debug.h"

#include <stdlib.h>

void *hd_carve_up(uintptr_t *low, uintptr_t high, size_t size, size_t align) {
    size_t room = high - *low;
    size_t padding = hd_align_up(*low, align) - *low;
    size_t rounded = hd_align_up(size, HD_GRAIN);
    if (padding > room || rounded > room - padding) {
        return NULL;
    }
    void *block = (void *)(*low + padding);
    *low += padding + rounded;
    hd_unpoison(block, size);
    return block;
}

void *hd_carve_down(uintptr_t low, uintptr_t *high, size_t size, size_t align) {
    uintptr_t start = (*high - size) & ~(uintptr_t)(align - 1);
    if (size > *high - low || start < low) {
        return NULL;
    }
    *high = start;
    hd_unpoison((void *)start, size);
    return (void *)start;
}

void *hd_backing_alloc(const hd_backing *backing, size_t size) {
    return backing->alloc ? backing->alloc(backing->user, size) : malloc(size);
}

void hd_backing_free(const hd_backing *backing, void *block, size_t size) {
    hd_unpoison(block, size);
    if (!backing->alloc) {
        free(block);
    } else if (backing->free) {
        backing->free(backing->user, block, size);
    }
}

static size_t chunk_overhead(size_t align) {
    return sizeof(hd_chunk) + (align - hd_min(align, _Alignof(void *)));
}

size_t hd_chain_fit(const hd_backing *backing, size_t size, size_t align) {
    size_t room = hd_backing_room(backing);
    return hd_min(size, room - hd_min(room, chunk_overhead(align)));
}

static void append(hd_chain *chain, hd_chunk *chunk) {
    chunk->next = NULL;
    *(chain->last ? &chain->last->next : &chain->first) = chunk;
    chain->last = chunk;
    chain->bytes += chunk->end - chunk->begin;
}

hd_chunk *hd_chain_add(hd_chain *chain, const hd_backing *backing, size_t size, size_t align) {
    if (size > HD_SIZE_MAX || align > HD_SIZE_MAX - size) {
        return NULL;
    }
    size_t bytes = chunk_overhead(align) + size;
    hd_chunk *chunk = hd_backing_alloc(backing, bytes);
    if (!chunk) {
        return NULL;
    }
    uintptr_t begin = hd_align_up((uintptr_t)(chunk + 1), align);
    *chunk = (hd_chunk){.bytes = bytes, .begin = begin, .end = begin + size};
    hd_poison(chunk + 1, bytes - sizeof *chunk);
    append(chain, chunk);
    return chunk;
}

hd_chunk *hd_chain_move(hd_chain *to, hd_chain *from, hd_chunk *previous) {
    hd_chunk **link = previous ? &previous->next : &from->first;
    hd_chunk *chunk = *link;
    *link = chunk->next;
    if (from->last == chunk) {
        from->last = previous;
    }
    from->bytes -= chunk->end - chunk->begin;
    append(to, chunk);
    return chunk;
}

void hd_chain_poison(const hd_chain *chain) {
    for (const hd_chunk *chunk = HD_DEBUG ? chain->first : NULL; chunk; chunk = chunk->next) {
        hd_poison((void *)chunk->begin, chunk->end - chunk->begin);
    }
}

void hd_chain_free(hd_chain *chain, const hd_backing *backing) {
    while (chain->first) {
        hd_chunk *chunk = chain->first;
        chain->first = chunk->next;
        hd_backing_free(backing, chunk, chunk->bytes);
    }
    *chain = (hd_chain){0};
}

bool hd_chain_check(const hd_chain *chain, const hd_chunk *member) {
    const hd_chunk *last = NULL;
    size_t bytes = 0;
    bool found = !member;
    for (const hd_chunk *chunk = chain->first; chunk; chunk = chunk->next) {
        if (chunk->begin < (uintptr_t)(chunk + 1) || chunk->end <= chunk->begin ||
            chunk->end - (uintptr_t)chunk > chunk->bytes ||
            chunk->end - chunk->begin > chain->bytes - bytes) {
            return false;
        }
        bytes += chunk->end - chunk->begin;
        found = found || chunk == member;
        last = chunk;
    }
    return found && last == chain->last && bytes == chain->bytes;
}
