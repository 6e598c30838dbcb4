// A running strategy, and the fast paths of every source. `source` is a constant at each use, so
// only the library's own inline code is left, as it would be in a game.
#pragma once

#include "backends/backend.h"

#include <heapduel/backend.h>
#include <heapduel/lru.h>
#include <heapduel/strings.h>
#include <heapduel/zone.h>
#include <stdlib.h>

#define ALWAYS_INLINE inline __attribute__((always_inline))

typedef struct {
    hd_lru lru;
    bool loaded; // the last request was a miss
    uint64_t undersized_hits;
    uint64_t refused, refused_bytes;
} Cache;

typedef struct {
    hd_backend calls;
    void *state;
    uint64_t refused, refused_bytes;
} OwnStrategy;

struct Unit {
    union {
        _Alignas(64) hd_poolset pools;
        hd_zone zone;
        Cache cache;
        OwnStrategy own;
        struct {
            hd_roheap heap;
            hd_strings strings;
        };
    };
};

enum { TOUCH_STRIDE = 4096 };

// Writes a zero to each page of the range.
static inline void touch_pages(volatile char *block, uint64_t from, uint64_t to) {
    if (from < to) {
        for (; from < to; from += TOUCH_STRIDE) {
            block[from] = 0;
        }
        block[to - 1] = 0;
    }
}

// Returns the resource, loading it on a miss. One that the cache has no room for is loaded for this
// request alone, and gets no handle.
void *lru_request(Unit *unit, const char *name, uint64_t size, uint64_t touch_to, void **handle);

// A hit gives the resource at the size that it was loaded with.
static inline uint64_t lru_held_size(const hd_lru_item *handle, uint64_t requested) {
    return handle != NULL ? handle->size : requested;
}

static inline void *aligned_from_base(size_t size, size_t align) {
    void *block = NULL;
    return posix_memalign(&block, align > sizeof block ? align : sizeof block, size) == 0 ? block
                                                                                          : NULL;
}

static ALWAYS_INLINE void *take_from_base(size_t size, size_t align) {
    return align <= 1 ? malloc(size) : aligned_from_base(size, align);
}

// The handle is NULL for a block that it declined.
static inline void *take_from_own(OwnStrategy *own, size_t size, size_t align, void **handle) {
    *handle = own->calls.alloc(own->state, size, align != 0 ? align : natural_align(size));
    if (*handle != NULL) {
        return *handle;
    }
    own->refused++;
    own->refused_bytes += size;
    return take_from_base(size, align);
}

// An `align` of 0 asks for what malloc would give. `handle` matters only for HANDLE_SOURCES.
static ALWAYS_INLINE void *unit_take(Unit *unit, Source source, size_t size, size_t align,
                                     void **handle) {
    size_t explicit_align = align != 0 ? align : DEFAULT_ALIGN;
    switch (source) {
    case SOURCE_POOL:
        return hd_poolset_alloc(&unit->pools, size);
    case SOURCE_ROHEAP:
        return hd_roheap_alloc(&unit->heap, size, explicit_align);
    case SOURCE_ZONE_GLOBAL:
        return hd_zone_alloc_global(&unit->zone, size, explicit_align);
    case SOURCE_ZONE_LEVEL:
        return hd_zone_alloc_level(&unit->zone, size, explicit_align);
    case SOURCE_ZONE_TEMP:
        return hd_zone_alloc_temp(&unit->zone, size, explicit_align);
    case SOURCE_OWN:
        return take_from_own(&unit->own, size, align, handle);
    default:
        return take_from_base(size, align);
    }
}

// `size` includes the NUL.
static ALWAYS_INLINE void *unit_take_text(Unit *unit, Source source, const char *text, size_t size,
                                          void **handle) {
    if (source == SOURCE_STRINGS) {
        return (void *)hd_strings_intern(&unit->strings, text, size - 1);
    }
    void *copy = unit_take(unit, source, size, 1, handle);
    return copy != NULL ? memcpy(copy, text, size) : NULL;
}

static ALWAYS_INLINE void unit_give(Unit *unit, Source source, void *block, void *handle,
                                    size_t size) {
    if (source == SOURCE_BASE || ((BIT(source) & HANDLE_SOURCES) != 0 && handle == NULL)) {
        free(block);
    } else if (source == SOURCE_POOL) {
        hd_poolset_free(&unit->pools, block, size);
    } else if (source == SOURCE_ZONE_TEMP) {
        hd_zone_pop_temp(&unit->zone, block, size);
    } else if (source == SOURCE_STRINGS) {
        hd_strings_release(&unit->strings, block);
    } else if (source == SOURCE_LRU) {
        hd_lru_release(&unit->cache.lru, handle);
    } else if (source == SOURCE_OWN) {
        unit->own.calls.free(unit->own.state, block, size);
    }
}
