// The seam on the one strategy that MODEL_STRATEGY names, applied as replay applies it
// (docs/method.md); malloc takes the rest. Included by memory.h.
#pragma once

#include <heapduel/lru.h>
#include <heapduel/poolset.h>
#include <heapduel/strings.h>
#include <heapduel/zone.h>
#include <stdlib.h>
#include <string.h>

typedef enum { ON_MALLOC, ON_ROHEAP, ON_POOL, ON_ZONE, ON_STRINGS, ON_LRU } Strategy;

enum { POOL_SIZE_LIMIT = 256 };

enum { LIFETIME_LIMIT = HD_LIVES_FRAME + 1 };

typedef struct {
    hd_roheap heap;
    size_t live;
} CountedHeap;

typedef struct {
    CountedHeap heaps[LIFETIME_LIMIT]; // by lifetime
    hd_poolset pools;
    hd_zone zone;
    hd_strings strings;
    hd_lru cache;
} Native;

extern Native native;

void native_start(void);
void native_stop(void);

SEAM bool runs(Strategy strategy) {
    return strategy == MODEL_STRATEGY;
}

SEAM bool is_pooled(size_t size) {
    return runs(ON_POOL) && size <= POOL_SIZE_LIMIT;
}

SEAM void memory_start(void) {
    native_start();
}

SEAM void memory_stop(void) {
    native_stop();
}

SEAM CountedHeap *heap_of(Subsystem subsystem) {
    return &native.heaps[subsystem_lifetime(subsystem)];
}

SEAM void reset_empty_heaps(void) {
    for (size_t i = 0; i < LIFETIME_LIMIT; i++) {
        if (native.heaps[i].live == 0) {
            hd_roheap_reset(&native.heaps[i].heap);
        }
    }
}

SEAM void memory_end_frame(void) {
    if (runs(ON_ROHEAP)) {
        reset_empty_heaps();
    } else if (runs(ON_ZONE)) {
        hd_zone_clear_temp(&native.zone);
    }
}

SEAM void memory_start_level(const char *name) {
    (void)name;
    memory_end_frame();
    if (runs(ON_ZONE)) {
        hd_zone_drop_level(&native.zone);
    }
}

SEAM void *take_from_zone(hd_lifetime lifetime, size_t size, size_t align) {
    switch (lifetime) {
    case HD_LIVES_GLOBAL:
        return hd_zone_alloc_global(&native.zone, size, align);
    case HD_LIVES_FRAME:
        return hd_zone_alloc_temp(&native.zone, size, align);
    default:
        return hd_zone_alloc_level(&native.zone, size, align);
    }
}

SEAM void *take(Subsystem subsystem, size_t size, size_t align) {
    if (runs(ON_ROHEAP)) {
        heap_of(subsystem)->live++;
        return hd_roheap_alloc(&heap_of(subsystem)->heap, size, align);
    }
    if (runs(ON_ZONE)) {
        return take_from_zone(subsystem_lifetime(subsystem), size, align);
    }
    return is_pooled(size) ? hd_poolset_alloc(&native.pools, size) : malloc(size);
}

SEAM void *memory_alloc(Subsystem subsystem, size_t size) {
    return or_quit(take(subsystem, size, HD_ALIGN));
}

SEAM void memory_free(Subsystem subsystem, void *block, size_t size) {
    if (runs(ON_ROHEAP)) {
        heap_of(subsystem)->live--;
    } else if (runs(ON_ZONE)) {
        if (subsystem_lifetime(subsystem) == HD_LIVES_FRAME) {
            hd_zone_pop_temp(&native.zone, block, size);
        }
    } else if (is_pooled(size)) {
        hd_poolset_free(&native.pools, block, size);
    } else {
        free(block);
    }
}

SEAM void *memory_realloc(Subsystem subsystem, void *block, size_t old_size, size_t size) {
    if (!runs(ON_ROHEAP) && !runs(ON_ZONE) && !is_pooled(old_size) && !is_pooled(size)) {
        return or_quit(realloc(block, size));
    }
    bool pops = runs(ON_ZONE) && subsystem_lifetime(subsystem) == HD_LIVES_FRAME;
    bool same_room = (size - 1) / HD_ALIGN == (old_size - 1) / HD_ALIGN;
    if (runs(ON_POOL) || pops ? same_room : size <= old_size) {
        return block;
    }
    void *moved = memcpy(memory_alloc(subsystem, size), block, size < old_size ? size : old_size);
    memory_free(subsystem, block, old_size);
    return moved;
}

SEAM const char *memory_string(Subsystem subsystem, const char *text, size_t length) {
    if (runs(ON_STRINGS)) {
        return or_quit((void *)hd_strings_intern(&native.strings, text, length));
    }
    return memcpy(or_quit(take(subsystem, length + 1, 1)), text, length + 1);
}

SEAM void memory_release_string(Subsystem subsystem, const char *string, size_t length) {
    if (runs(ON_STRINGS)) {
        hd_strings_release(&native.strings, string);
    } else {
        memory_free(subsystem, (void *)string, length + 1);
    }
}

// A resource that the cache has no room for is loaded for this request alone.
SEAM Resource memory_acquire(Subsystem subsystem, const char *name, size_t size, Loader *load) {
    if (runs(ON_LRU)) {
        hd_lru_item *item = hd_lru_acquire(&native.cache, name, strlen(name), size, &load, NULL);
        if (item != NULL) {
            return (Resource){.data = item->value, .size = size, .handle = item};
        }
    }
    void *data = memory_alloc(subsystem, size);
    load(data, size, name);
    return (Resource){.data = data, .size = size};
}

SEAM void memory_release(Subsystem subsystem, Resource resource) {
    if (runs(ON_LRU) && resource.handle != NULL) {
        hd_lru_release(&native.cache, resource.handle);
    } else {
        memory_free(subsystem, (void *)resource.data, resource.size);
    }
}
