/* A set of pools by size, for mixed small blocks. Pool i serves sizes in (i * step, (i + 1) *
 * step]. base.h has the rules on failure and threads. */
#ifndef HEAPDUEL_POOLSET_H
#define HEAPDUEL_POOLSET_H

#include "pool.h"

#ifdef __cplusplus
extern "C" {
#endif

#define HD_POOLSET_MAX_POOLS 64

typedef struct hd_poolset_config {
    /* Between sizes, and the alignment of every block: a power of two, at least a pointer's size.
     * 0 picks HD_ALIGN. */
    size_t step;
    /* The largest size served, at most HD_POOLSET_MAX_POOLS steps. 0 picks 256. */
    size_t max_size;
    /* As in hd_pool_config. */
    size_t chunk_size;
    hd_backing backing;
} hd_poolset_config;

typedef struct hd_poolset {
    size_t max_size;   /* read-only */
    size_t count;      /* read-only: pools in use */
    unsigned shift;    /* private */
    uint64_t failures; /* private */
    /* Each may be used directly, for instance to reserve. */
    hd_pool pools[HD_POOLSET_MAX_POOLS];
} hd_poolset;

/* Takes no memory yet. `config` may be NULL. False if it is impossible; the set then serves
 * nothing. */
bool hd_poolset_init(hd_poolset *set, const hd_poolset_config *config);
void hd_poolset_destroy(hd_poolset *set);
void hd_poolset_clear(hd_poolset *set);

/* Sums over the pools, so `peak` is the sum of their peaks: what the set needs. */
hd_stats hd_poolset_stats(const hd_poolset *set);
bool hd_poolset_check(const hd_poolset *set);

/* Private. */
void hd_poolset_report_size(const hd_poolset *set, const void *block);

/* The index in `pools` for a size up to max_size. */
static inline size_t hd_poolset_index(const hd_poolset *set, size_t size) {
    return (size - (size != 0)) >> set->shift;
}

/* O(1). A size above max_size is refused. */
static inline void *hd_poolset_alloc(hd_poolset *set, size_t size) {
    if (HD_LIKELY(size - (size != 0) < set->max_size)) {
        return hd_pool_take(&set->pools[hd_poolset_index(set, size)]);
    }
    set->failures++;
    return NULL;
}

/* O(1). `size` is the size that was asked for. `block` may be NULL. */
static inline void hd_poolset_free(hd_poolset *set, void *block, size_t size) {
    if (HD_LIKELY(block != NULL)) {
#if HD_DEBUG
        if (size > set->max_size) {
            hd_poolset_report_size(set, block);
            return;
        }
#endif
        hd_pool_return(&set->pools[hd_poolset_index(set, size)], block);
    }
}

#ifdef __cplusplus
}
#endif
#endif
