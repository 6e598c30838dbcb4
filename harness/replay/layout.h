// Where the blocks lie: what the parent asks of a memory pass about that, and the answers.
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { LAYOUT_PAGE = 4096, LAYOUT_LINE = 64, MAP_CELLS = 768, FILL_CLASSES = 5 };

// The moment when a level is gone. Events are counted without marks.
typedef struct {
    uint64_t event;     // it comes after this many, and after the marks that follow them
    uint64_t level;     // from 1
    uint64_t level_end; // events before the next level's mark
    uint64_t live_bytes;
    uint64_t footprint_bytes; // the worker's answer
} Drop;

// One origin's blocks that have outlived their level, at the last drop.
typedef struct {
    uint64_t blocks;
    uint64_t live_bytes;
    uint64_t pages;      // on which no other block lives
    uint64_t held_bytes; // the unused part of those pages
} Pin;

// One subsystem's blocks at the peak of the live bytes.
typedef struct {
    uint64_t live_bytes;
    uint64_t stored_bytes; // a shared string or resource counts once
    uint64_t pages;
    uint64_t lines;
} Spread;

// The resident pages at that peak, in the order of their addresses.
typedef struct {
    uint64_t pages;
    uint64_t pages_a_cell;
    uint64_t by_fill[FILL_CLASSES]; // pages with nothing live, then by quarters
    uint64_t cell_bytes[MAP_CELLS]; // live
} HeapMap;

typedef struct {
    uint32_t subsystem;
    uint32_t origin; // where none is known, the subsystem, counted on from the last origin
} SiteOwner;

// One allocation of `size` bytes, without pointers, so that it can be copied between processes.
typedef struct {
    uint64_t size;
    uint64_t drop_count;
    uint64_t origin_count;
    uint64_t subsystem_count;
    uint64_t site_count;
    uint64_t first_level;  // events before the first level mark
    uint64_t pinned_pages; // at the last drop, with only blocks that have outlived their level
    HeapMap map;
    Drop drops[]; // in order; the arrays below follow them
} Layout;

static inline Pin *layout_pins(Layout *layout) {
    return (Pin *)(layout->drops + layout->drop_count);
}

static inline Spread *layout_spreads(Layout *layout) {
    return (Spread *)(layout_pins(layout) + layout->origin_count);
}

static inline SiteOwner *layout_owners(Layout *layout) {
    return (SiteOwner *)(layout_spreads(layout) + layout->subsystem_count);
}
