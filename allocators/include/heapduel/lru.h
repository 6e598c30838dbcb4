/* LRU cache: resources by name, under a byte budget.
 *
 *     newest <-> item <-> item <-> oldest        pinned: item  item
 *
 * Acquiring pins an item and takes it off the list; its last release makes it the newest. So hits
 * and evictions are O(1) however many items are pinned. The budget counts the sizes that callers
 * state, not the cache's own records. base.h has the rules on threads. */
#ifndef HEAPDUEL_LRU_H
#define HEAPDUEL_LRU_H

#include "names.h"

#if HD_DEBUG
#define hd_lru_init hd_lru_init_debug
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef enum hd_lru_outcome {
    HD_LRU_HIT,
    HD_LRU_LOADED,
    /* These three evict nothing. */
    HD_LRU_TOO_LARGE,   /* larger than the budget */
    HD_LRU_PINNED_FULL, /* larger than what pinned items leave of the budget */
    HD_LRU_NO_MEMORY,   /* the backing had no memory for the item's record */
    /* `load` returned false, after room was made; or the item was asked for during its own load. */
    HD_LRU_LOAD_FAILED,
} hd_lru_outcome;

typedef struct hd_lru_links { /* private */
    struct hd_lru_links *newer, *older;
} hd_lru_links;

/* A handle: valid from its acquire to its release. */
typedef struct hd_lru_item {
    hd_lru_links links; /* private */
    void *value;        /* what `load` stored */
    size_t size;        /* read-only */
    size_t pins;        /* private */
} hd_lru_item;

typedef struct hd_lru_config {
    /* In bytes. It has no default: 0 holds nothing but empty items. */
    size_t budget;
    /* Loads the resource into item->value, once room is made. `request` is the pointer that was
     * given with the request. May acquire and release other items. If NULL, `request` is the value.
     */
    bool (*load)(void *user, hd_lru_item *item, void *request);
    /* Frees item->value. May release other items, but not acquire. May be NULL. */
    void (*release)(void *user, hd_lru_item *item);
    void *user;
    /* Gives the index and the records. */
    hd_backing backing;
} hd_lru_config;

/* Prefetches count only in `evictions` and `prefetches`. */
typedef struct hd_lru_counters {
    uint64_t hits;
    uint64_t misses, missed_bytes; /* whatever the outcome */
    uint64_t evictions;
    uint64_t prefetches; /* those that loaded */
} hd_lru_counters;

typedef struct hd_lru {
    hd_lru_counters counters; /* read-only; the rest is private */
    hd_lru_links list;        /* list.older is the newest item, and list.newer the oldest */
    size_t budget, used, pinned, peak;
    uint64_t failures;
    bool trimming;
    bool (*load)(void *user, hd_lru_item *item, void *request);
    void (*release)(void *user, hd_lru_item *item);
    void *user;
    hd_names names;
} hd_lru;

/* Takes no memory yet. */
void hd_lru_init(hd_lru *cache, const hd_lru_config *config);

/* Releases every resource. Debug builds report items that are still pinned. */
void hd_lru_destroy(hd_lru *cache);

/* Returns the pinned item of that name, loading it if need be, or NULL. `size` and `request` matter
 * only on a miss. `outcome` may be NULL. */
hd_lru_item *hd_lru_acquire(hd_lru *cache, const void *name, size_t length, size_t size,
                            void *request, hd_lru_outcome *outcome);

/* Loads the item if need be and makes it the newest, without pinning it. */
hd_lru_outcome hd_lru_prefetch(hd_lru *cache, const void *name, size_t length, size_t size,
                               void *request);

/* Changes neither the order nor the counters. */
bool hd_lru_contains(const hd_lru *cache, const void *name, size_t length);

/* Evicts down to the new budget. Pinned items can keep the cache above it until their release. */
void hd_lru_set_budget(hd_lru *cache, size_t budget);

/* Evicts all that is not pinned. */
void hd_lru_clear(hd_lru *cache);

/* The item's name, with a NUL after it. `length` may be NULL. */
const char *hd_lru_name(const hd_lru_item *item, size_t *length);

size_t hd_lru_count(const hd_lru *cache);

/* In the bytes that callers stated. `capacity` is the budget. */
hd_stats hd_lru_stats(const hd_lru *cache);

/* Whether the cache's invariants hold. Not for use inside a callback. */
bool hd_lru_check(const hd_lru *cache);

/* Private. */
void hd_lru_trim(hd_lru *cache);
bool hd_lru_verify(const hd_lru *cache, const hd_lru_item *item);

/* O(1). Undoes one acquire. `item` may be NULL. */
static inline void hd_lru_release(hd_lru *cache, hd_lru_item *item) {
    if (item == NULL || (HD_DEBUG && !hd_lru_verify(cache, item)) || --item->pins != 0) {
        return;
    }
    hd_lru_links *newest = cache->list.older;
    item->links.newer = &cache->list;
    item->links.older = newest;
    newest->newer = &item->links;
    cache->list.older = &item->links;
    cache->pinned -= item->size;
    if (!HD_LIKELY(cache->used <= cache->budget)) {
        hd_lru_trim(cache);
    }
}

#ifdef __cplusplus
}
#endif
#endif
