#include <heapduel/zone.h>

#include "chain.h"
#include "debug.h"

#include <stdlib.h>

/* Debug builds: the marks that are still good, oldest first, one a position. A mark is good if the
 * entry at its depth has its serial. */
typedef struct hd_marks {
    size_t count, capacity;
    uint64_t serial;
    hd_zone_mark stack[];
} hd_marks;

static const hd_backing *backing_of(const hd_zone *zone) {
    return &zone->outside.backing;
}

static void place(hd_zone *zone, uintptr_t begin, size_t size) {
    size_t padding = hd_min(hd_align_up(begin, HD_ALIGN) - begin, size);
    zone->least_free = (size - padding) & ~(HD_ALIGN - 1);
    if (zone->least_free) {
        zone->bottom = zone->floor = zone->low = begin + padding;
        zone->top = zone->high = zone->lowest_high = zone->bottom + zone->least_free;
        hd_poison((void *)zone->bottom, zone->least_free);
    }
}

bool hd_zone_init(hd_zone *zone, const hd_zone_config *config) {
    hd_zone_config chosen = config ? *config : (hd_zone_config){0};
    *zone = (hd_zone){0};
    /* Tiny pages give each download a block of its own, with nothing held in reserve. */
    hd_roheap_init(&zone->outside,
                   &(hd_roheap_config){.page_size = 256, .backing = chosen.backing});
    if (chosen.buffer) {
        place(zone, (uintptr_t)chosen.buffer, chosen.size);
    } else if (chosen.size <= HD_SIZE_MAX) {
        size_t size = chosen.size ? hd_align_up(chosen.size, HD_ALIGN) : HD_ZONE_SIZE;
        const hd_chunk *chunk = hd_chain_add(&zone->block, backing_of(zone), size, HD_ALIGN);
        if (chunk) {
            place(zone, chunk->begin, size);
        }
    }
    zone->failures = !zone->top;
    return zone->top != 0;
}

void hd_zone_destroy(hd_zone *zone) {
    hd_unpoison((void *)zone->bottom, zone->top - zone->bottom);
    hd_roheap_free_all(&zone->outside);
    hd_chain_free(&zone->block, backing_of(zone));
    if (HD_DEBUG) {
        free(zone->marks);
    }
    *zone = (hd_zone){.outside = zone->outside};
}

void *hd_zone_alloc_level_slow(hd_zone *zone, size_t size, size_t align) {
    void *block =
        hd_normalize(&size, &align) ? hd_carve_up(&zone->low, zone->high, size, align) : NULL;
    zone->failures += !block;
    return block;
}

void *hd_zone_alloc_global(hd_zone *zone, size_t size, size_t align) {
    if (zone->locked || zone->low != zone->floor) {
        zone->failures++;
        return NULL;
    }
    void *block = hd_zone_alloc_level(zone, size, align);
    zone->floor = zone->low;
    return block;
}

void hd_zone_lock(hd_zone *zone) {
    zone->locked = true;
}

void *hd_zone_alloc_temp_slow(hd_zone *zone, size_t size, size_t align) {
    void *block = hd_normalize(&size, &align)
                      ? hd_carve_down(zone->low, &zone->high, size, hd_max(align, HD_ALIGN))
                      : NULL;
    zone->failures += !block;
    return block;
}

void *hd_zone_alloc_outside(hd_zone *zone, size_t size, size_t align) {
    return hd_roheap_alloc(&zone->outside, size, align);
}

void hd_zone_drop_level(hd_zone *zone) {
    hd_zone_note_peaks(zone);
    zone->level_peak = hd_max(zone->level_peak, zone->low - zone->floor);
    hd_poison((void *)zone->floor, zone->low - zone->floor);
    zone->low = zone->floor;
    hd_roheap_free_all(&zone->outside);
}

void hd_zone_change_level(hd_zone *zone) {
    hd_zone_drop_level(zone);
    hd_zone_clear_temp(zone);
}

void hd_zone_shrink_temp(hd_zone *zone, uintptr_t high) {
    hd_zone_note_peaks(zone);
    hd_poison((void *)zone->high, high - zone->high);
    zone->high = high;
    hd_marks *marks = HD_DEBUG ? zone->marks : NULL;
    while (marks && marks->count && marks->stack[marks->count - 1].high < high) {
        marks->count--;
    }
}

void hd_zone_clear_temp(hd_zone *zone) {
    hd_zone_shrink_temp(zone, zone->top);
}

static hd_zone_mark record_mark(hd_zone *zone) {
    hd_marks *marks = zone->marks;
    if (!marks || marks->count == marks->capacity) {
        hd_marks header = marks ? *marks : (hd_marks){0};
        header.capacity = hd_max(header.capacity * 2, 16);
        _Static_assert(sizeof(hd_marks) <= sizeof(hd_zone_mark), "one more entry holds the header");
        marks = zone->marks = hd_debug_resize(marks, header.capacity + 1, sizeof(hd_zone_mark));
        *marks = header;
    }
    if (!marks->count || marks->stack[marks->count - 1].high != zone->high) {
        marks->stack[marks->count] = (hd_zone_mark){zone->high, marks->count, ++marks->serial};
        marks->count++;
    }
    return marks->stack[marks->count - 1];
}

hd_zone_mark hd_zone_mark_temp(hd_zone *zone) {
    return HD_DEBUG ? record_mark(zone) : (hd_zone_mark){.high = zone->high};
}

static bool is_recorded(const hd_marks *marks, hd_zone_mark mark) {
    return marks && mark.depth < marks->count && marks->stack[mark.depth].serial == mark.serial;
}

void hd_zone_rewind_temp(hd_zone *zone, hd_zone_mark mark) {
    if (mark.high >= zone->high && mark.high <= zone->top &&
        (!HD_DEBUG || is_recorded(zone->marks, mark))) {
        hd_zone_shrink_temp(zone, mark.high);
    } else if (HD_DEBUG) {
        bool ours = mark.high >= zone->bottom && mark.high <= zone->top;
        hd_report(backing_of(zone), ours ? HD_STALE_MARK : HD_FOREIGN_POINTER, "hd_zone",
                  (void *)mark.high);
    }
}

hd_stats hd_zone_stats(const hd_zone *zone) {
    size_t capacity = zone->top - zone->bottom;
    size_t room = zone->high - zone->low;
    return (hd_stats){.used = capacity - room,
                      .peak = capacity - hd_min(room, zone->least_free),
                      .capacity = capacity,
                      .failures = zone->failures + zone->outside.failures};
}

hd_zone_regions hd_zone_used(const hd_zone *zone) {
    return (hd_zone_regions){.global = zone->floor - zone->bottom,
                             .level = zone->low - zone->floor,
                             .temp = zone->top - zone->high,
                             .outside = hd_roheap_stats(&zone->outside).used};
}

hd_zone_regions hd_zone_peaks(const hd_zone *zone) {
    hd_zone_regions peaks = hd_zone_used(zone);
    peaks.level = hd_max(peaks.level, zone->level_peak);
    peaks.temp = hd_max(peaks.temp, zone->top - zone->lowest_high);
    peaks.outside = hd_roheap_stats(&zone->outside).peak;
    return peaks;
}

bool hd_zone_check(const hd_zone *zone) {
    return zone->bottom <= zone->floor && zone->floor <= zone->low && zone->low <= zone->high &&
           zone->high <= zone->top && zone->high % HD_ALIGN == 0 && zone->low % HD_GRAIN == 0 &&
           zone->least_free <= zone->top - zone->bottom && hd_chain_check(&zone->block, NULL) &&
           hd_roheap_check(&zone->outside);
}
