#include <heapduel/lru.h>

#include "debug.h"
#include "names.h"

/* A pinned item is on no list, and its `newer` link tells its state: it points at the item itself
 * during the load, and is NULL afterwards. */

static hd_name *name_of(const hd_lru_item *item) {
    return (hd_name *)(item + 1);
}

static hd_lru_item *item_of(const hd_name *name) {
    return (hd_lru_item *)name - 1;
}

static bool has_unpinned(const hd_lru *cache) {
    return cache->list.newer != &cache->list;
}

void hd_lru_init(hd_lru *cache, const hd_lru_config *config) {
    memset(cache, 0, offsetof(hd_lru, names));
    cache->list.newer = cache->list.older = &cache->list;
    cache->budget = config->budget;
    cache->load = config->load;
    cache->release = config->release;
    cache->user = config->user;
    hd_names_init(&cache->names, sizeof(hd_lru_item), &config->backing, NULL);
}

HD_INLINE void unlink_item(hd_lru_item *item) {
    hd_lru_links links = item->links;
    links.newer->older = links.older;
    links.older->newer = links.newer;
    item->links.newer = NULL;
}

HD_INLINE void evict_oldest(hd_lru *cache) {
    hd_lru_item *item = (hd_lru_item *)cache->list.newer;
    unlink_item(item);
    cache->used -= item->size;
    cache->counters.evictions++;
    if (cache->release) {
        cache->release(cache->user, item);
    }
    hd_names_remove(&cache->names, name_of(item));
}

/* The caller has checked that the pinned items leave `size` free, or `size` is 0. */
HD_INLINE void make_room(hd_lru *cache, size_t size) {
    cache->trimming = true;
    while (cache->used > cache->budget - size && has_unpinned(cache)) {
        evict_oldest(cache);
    }
    cache->trimming = false;
}

void hd_lru_trim(hd_lru *cache) {
    /* A release callback that releases items must not recurse down a long chain of them. */
    if (!cache->trimming) {
        make_room(cache, 0);
    }
}

void hd_lru_set_budget(hd_lru *cache, size_t budget) {
    cache->budget = budget;
    hd_lru_trim(cache);
}

void hd_lru_clear(hd_lru *cache) {
    cache->trimming = true;
    while (has_unpinned(cache)) {
        evict_oldest(cache);
    }
    cache->trimming = false;
}

void hd_lru_destroy(hd_lru *cache) {
    hd_lru_clear(cache);
    if (HD_DEBUG) {
        hd_report_leaks(&cache->names.backing, "hd_lru", cache->names.count);
    }
    /* Pinned items may hold each other, so every record stays until all have been released. */
    cache->trimming = true;
    size_t position = 0;
    for (hd_name *name; cache->release && (name = hd_names_next(&cache->names, &position));) {
        cache->release(cache->user, item_of(name));
    }
    hd_names_destroy(&cache->names);
    cache->list.newer = cache->list.older = &cache->list;
    cache->used = cache->pinned = 0;
    cache->trimming = false;
}

HD_INLINE hd_lru_outcome load_item(hd_lru *cache, hd_lru_item *item, void *request) {
    make_room(cache, item->size);
    cache->used += item->size;
    cache->pinned += item->size;
    if (!cache->load) {
        item->value = request;
    } else if (!cache->load(cache->user, item, request)) {
        cache->used -= item->size;
        cache->pinned -= item->size;
        hd_names_remove(&cache->names, name_of(item));
        return HD_LRU_LOAD_FAILED;
    }
    item->links.newer = NULL;
    cache->peak = hd_max(cache->peak, cache->used);
    return HD_LRU_LOADED;
}

HD_NOINLINE static hd_lru_item *admit(hd_lru *cache, const void *bytes, size_t length,
                                      uint32_t hash, size_t size, void *request,
                                      hd_lru_outcome *outcome) {
    hd_name *name = NULL;
    if (size > cache->budget) {
        *outcome = HD_LRU_TOO_LARGE;
    } else if (cache->pinned > cache->budget - size) {
        *outcome = HD_LRU_PINNED_FULL;
    } else if (length > HD_NAME_MAX || !(name = hd_names_add(&cache->names, bytes, length, hash))) {
        *outcome = HD_LRU_NO_MEMORY;
    } else {
        hd_lru_item *item = item_of(name);
        *item = (hd_lru_item){.links.newer = &item->links, .size = size, .pins = 1};
        *outcome = load_item(cache, item, request);
        if (*outcome == HD_LRU_LOADED) {
            return item;
        }
    }
    cache->failures++;
    return NULL;
}

HD_INLINE hd_lru_item *pin(hd_lru *cache, const void *bytes, size_t length, size_t size,
                           void *request, hd_lru_outcome *outcome) {
    uint32_t hash = 0;
    hd_name *name =
        length <= HD_NAME_MAX ? hd_names_lookup(&cache->names, bytes, length, &hash) : NULL;
    if (!name) {
        return admit(cache, bytes, length, hash, size, request, outcome);
    }
    hd_lru_item *item = item_of(name);
    if (HD_LIKELY(item->pins == 0)) {
        unlink_item(item);
        cache->pinned += item->size;
    } else if (item->links.newer) {
        cache->failures++;
        *outcome = HD_LRU_LOAD_FAILED;
        return NULL;
    }
    item->pins++;
    *outcome = HD_LRU_HIT;
    return item;
}

hd_lru_item *hd_lru_acquire(hd_lru *cache, const void *name, size_t length, size_t size,
                            void *request, hd_lru_outcome *outcome) {
    hd_lru_outcome result;
    hd_lru_item *item = pin(cache, name, length, size, request, &result);
    if (result == HD_LRU_HIT) {
        cache->counters.hits++;
    } else {
        cache->counters.misses++;
        cache->counters.missed_bytes += size;
    }
    if (outcome) {
        *outcome = result;
    }
    return item;
}

hd_lru_outcome hd_lru_prefetch(hd_lru *cache, const void *name, size_t length, size_t size,
                               void *request) {
    hd_lru_outcome outcome;
    hd_lru_release(cache, pin(cache, name, length, size, request, &outcome));
    cache->counters.prefetches += outcome == HD_LRU_LOADED;
    return outcome;
}

bool hd_lru_contains(const hd_lru *cache, const void *name, size_t length) {
    uint32_t hash;
    return length <= HD_NAME_MAX && hd_names_find(&cache->names, name, length, &hash);
}

bool hd_lru_verify(const hd_lru *cache, const hd_lru_item *item) {
    if (!hd_ledger_verify(cache->names.ledger, item, &cache->names.backing, "hd_lru")) {
        return false;
    }
    if (item->pins == 0) {
        hd_report(&cache->names.backing, HD_DOUBLE_FREE, "hd_lru", item);
    }
    return item->pins != 0;
}

const char *hd_lru_name(const hd_lru_item *item, size_t *length) {
    if (length) {
        *length = name_of(item)->length;
    }
    return (const char *)hd_name_bytes(name_of(item));
}

size_t hd_lru_count(const hd_lru *cache) {
    return cache->names.count;
}

hd_stats hd_lru_stats(const hd_lru *cache) {
    return (hd_stats){.used = cache->used,
                      .peak = cache->peak,
                      .capacity = cache->budget,
                      .failures = cache->failures};
}

static bool list_holds(const hd_lru *cache, size_t unpinned) {
    const hd_lru_links *links = &cache->list;
    for (size_t i = 0; i <= unpinned; i++) {
        const hd_lru_links *next = links->newer;
        if (!next || next->older != links || (next == &cache->list) != (i == unpinned) ||
            (i < unpinned && ((const hd_lru_item *)next)->pins)) {
            return false;
        }
        links = next;
    }
    return true;
}

bool hd_lru_check(const hd_lru *cache) {
    size_t used = 0;
    size_t pinned = 0;
    size_t unpinned = 0;
    size_t position = 0;
    for (const hd_name *name; (name = hd_names_next(&cache->names, &position));) {
        const hd_lru_item *item = item_of(name);
        used += item->size;
        pinned += item->pins ? item->size : 0;
        unpinned += item->pins == 0;
    }
    return used == cache->used && pinned == cache->pinned &&
           (used <= cache->budget || unpinned == 0) && list_holds(cache, unpinned) &&
           hd_names_check(&cache->names);
}
