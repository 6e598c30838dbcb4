/* Zone stack: a fixed budget in one block, taken once.
 *
 *     bottom         floor            low         high           top
 *       | global -->   | level -->     |   free    |  <-- temp    |         [outside] [outside]
 *
 * The ends never cross. base.h has the rules on failure and threads. */
#ifndef HEAPDUEL_ZONE_H
#define HEAPDUEL_ZONE_H

#include "roheap.h"

#if HD_DEBUG
#define hd_zone_init hd_zone_init_debug
#endif

#ifdef __cplusplus
extern "C" {
#endif

#define HD_ZONE_SIZE ((size_t)16 * 1024 * 1024)

typedef struct hd_zone_config {
    /* The block's size. 0 picks HD_ZONE_SIZE, unless `buffer` is given. */
    size_t size;
    /* The block itself, if the caller has one; its ends are trimmed to HD_ALIGN. */
    void *buffer;
    /* Gives the block if there is no buffer, and always the outside allocations. */
    hd_backing backing;
} hd_zone_config;

/* Bytes in each region, with their padding. */
typedef struct hd_zone_regions {
    size_t global, level, temp, outside;
} hd_zone_regions;

typedef struct hd_zone_mark { /* private */
    uintptr_t high;
    size_t depth;
    uint64_t serial;
} hd_zone_mark;

typedef struct hd_zone { /* private */
    uintptr_t low, high;
    /* Peaks are noted just before a region shrinks, so that allocating need not. */
    uintptr_t lowest_high;
    size_t least_free;
    uintptr_t bottom, floor, top;
    size_t level_peak;
    uint64_t failures;
    bool locked;
    hd_chain block;
    hd_roheap outside;
    struct hd_marks *marks;
} hd_zone;

/* `config` may be NULL. False if the block cannot be had; the zone then has no room, and is safe to
 * use and to destroy. The block is not touched. */
bool hd_zone_init(hd_zone *zone, const hd_zone_config *config);
void hd_zone_destroy(hd_zone *zone);

/* Lives as long as the zone. Refused after hd_zone_lock, and while there is level data. */
void *hd_zone_alloc_global(hd_zone *zone, size_t size, size_t align);
void hd_zone_lock(hd_zone *zone);

/* For unplanned content: comes from the backing, and is freed with the level data. */
void *hd_zone_alloc_outside(hd_zone *zone, size_t size, size_t align);

/* Drops the level data in O(1) and frees the outside allocations. Temporaries stay. */
void hd_zone_drop_level(hd_zone *zone);

/* hd_zone_drop_level and hd_zone_clear_temp. */
void hd_zone_change_level(hd_zone *zone);

/* A mark can be rewound to again and again, until a temporary older than it is dropped. */
hd_zone_mark hd_zone_mark_temp(hd_zone *zone);
void hd_zone_rewind_temp(hd_zone *zone, hd_zone_mark mark);
void hd_zone_clear_temp(hd_zone *zone);

/* Of the block alone. `peak` is the peak of the three regions' sum. Rounded up to HD_ALIGN it is
 * the smallest block that would have fitted; larger alignments pad by the block's address. */
hd_stats hd_zone_stats(const hd_zone *zone);
hd_zone_regions hd_zone_used(const hd_zone *zone);
hd_zone_regions hd_zone_peaks(const hd_zone *zone);

/* Whether the zone's invariants hold. */
bool hd_zone_check(const hd_zone *zone);

/* Private. */
void *hd_zone_alloc_level_slow(hd_zone *zone, size_t size, size_t align);
void *hd_zone_alloc_temp_slow(hd_zone *zone, size_t size, size_t align);
void hd_zone_shrink_temp(hd_zone *zone, uintptr_t high);

/* Private. */
static inline void hd_zone_note_peaks(hd_zone *zone) {
    size_t room = zone->high - zone->low;
    if (room < zone->least_free) {
        zone->least_free = room;
    }
    if (zone->high < zone->lowest_high) {
        zone->lowest_high = zone->high;
    }
}

/* O(1). Takes a multiple of 8 bytes, as global data does. Lives until the level is dropped. */
static inline void *hd_zone_alloc_level(hd_zone *zone, size_t size, size_t align) {
    void *block;
    if (hd_bump(&zone->low, zone->high, size, hd_alignment(align), &block)) {
        return block;
    }
    return hd_zone_alloc_level_slow(zone, size, align);
}

/* O(1). Takes a multiple of HD_ALIGN bytes, so that popping needs no header. */
static inline void *hd_zone_alloc_temp(hd_zone *zone, size_t size, size_t align) {
    uintptr_t start = zone->high - ((size + (HD_ALIGN - 1)) & ~(HD_ALIGN - 1));
    if (HD_LIKELY(hd_is_quick(hd_alignment(align)) && start < zone->high && start >= zone->low)) {
        zone->high = start;
        return (void *)start;
    }
    return hd_zone_alloc_temp_slow(zone, size, align);
}

/* O(1). Drops the live temporary `block`, of the `size` asked for, if it is the newest; otherwise
 * returns false. Pops chain, except past the padding of a block aligned above HD_ALIGN. */
static inline bool hd_zone_pop_temp(hd_zone *zone, const void *block, size_t size) {
    size_t last = (size - (size != 0)) | (HD_ALIGN - 1);
    if ((uintptr_t)block != zone->high || last >= zone->top - zone->high) {
        return false;
    }
    if (HD_DEBUG) {
        hd_zone_shrink_temp(zone, zone->high + last + 1);
    } else {
        hd_zone_note_peaks(zone);
        zone->high += last + 1;
    }
    return true;
}

#ifdef __cplusplus
}
#endif
#endif
