#include <heapduel/poolset.h>

#include "chain.h"
#include "debug.h"

enum { DEFAULT_MAX_SIZE = 256 };

bool hd_poolset_init(hd_poolset *set, const hd_poolset_config *config) {
    hd_poolset_config chosen = config ? *config : (hd_poolset_config){0};
    size_t step = chosen.step ? chosen.step : HD_ALIGN;
    size_t max_size = chosen.max_size ? chosen.max_size : DEFAULT_MAX_SIZE;
    /* Pools past `count` stay untouched, so that they cost no resident memory. */
    memset(set, 0, offsetof(hd_poolset, pools) + sizeof(hd_pool));
    if (!hd_is_alignment(step) || step < sizeof(void *) || max_size > HD_SIZE_MAX - step ||
        (max_size - 1) / step >= HD_POOLSET_MAX_POOLS) {
        return false;
    }
    while (((size_t)1 << set->shift) < step) {
        set->shift++;
    }
    set->max_size = max_size;
    set->count = hd_poolset_index(set, max_size) + 1;
    for (size_t i = 0; i < set->count; i++) {
        hd_pool_init(&set->pools[i], &(hd_pool_config){.block_size = (i + 1) * step,
                                                       .align = step,
                                                       .chunk_size = chosen.chunk_size,
                                                       .backing = chosen.backing});
    }
    return true;
}

void hd_poolset_destroy(hd_poolset *set) {
    for (size_t i = 0; i < set->count; i++) {
        hd_pool_destroy(&set->pools[i]);
    }
    set->count = set->max_size = 0;
}

void hd_poolset_clear(hd_poolset *set) {
    for (size_t i = 0; i < set->count; i++) {
        hd_pool_clear(&set->pools[i]);
    }
}

#if HD_DEBUG
void hd_poolset_report_size(const hd_poolset *set, const void *block) {
    hd_report(&set->pools[0].backing, HD_FOREIGN_POINTER, "hd_poolset", block);
}
#endif

hd_stats hd_poolset_stats(const hd_poolset *set) {
    hd_stats sum = {.failures = set->failures};
    for (size_t i = 0; i < set->count; i++) {
        hd_stats pool = hd_pool_stats(&set->pools[i]);
        sum.used += pool.used;
        sum.peak += pool.peak;
        sum.capacity += pool.capacity;
        sum.failures += pool.failures;
    }
    return sum;
}

bool hd_poolset_check(const hd_poolset *set) {
    for (size_t i = 0; i < set->count; i++) {
        if (set->pools[i].block_size != (i + 1) << set->shift || !hd_pool_check(&set->pools[i])) {
            return false;
        }
    }
    return set->max_size <= set->count << set->shift;
}
