#include "replay/worker/placement.h"

#include "replay/worker/worker.h"

typedef struct {
    uint64_t lines;     // a bit for each that `subsystem` uses
    uint32_t subsystem; // the last one seen here, from 1
    uint32_t live_bytes;
} PageUse;
_Static_assert(LAYOUT_PAGE / LAYOUT_LINE == 64, "a page's lines must fill a word");

// A block that several slots may hold.
typedef struct {
    uintptr_t address;
    uint32_t subsystem; // the last one seen with it, from 1
} Sharer;

typedef struct {
    Pages pages;
    PageUse *uses;
    Sharer *sharers; // a hash table
    size_t sharer_capacity;
} Census;

static bool may_be_shared(const Inspected *record) {
    return record->source == SOURCE_STRINGS || record->source == SOURCE_LRU;
}

static uint64_t stored_size(const Inspected *record, uint32_t slot) {
    return record->source == SOURCE_LRU ? lru_held_size(machine.handles[slot], record->size)
                                        : record->size + (record->kind == EVENT_STRING);
}

// Returns the subsystem that last had this block, or 0.
static uint32_t claim(const Census *census, uintptr_t address, uint32_t subsystem) {
    size_t at = (address * UINT64_C(0x9E3779B97F4A7C15) >> 24) % census->sharer_capacity;
    while (census->sharers[at].address != 0 && census->sharers[at].address != address) {
        at = (at + 1) % census->sharer_capacity;
    }
    uint32_t last = census->sharers[at].subsystem;
    census->sharers[at] = (Sharer){address, subsystem};
    return last;
}

static uint32_t within_page(uint32_t bytes) {
    return bytes < LAYOUT_PAGE ? bytes : LAYOUT_PAGE;
}

static uint64_t lines_of(Piece piece) {
    uint32_t last = (piece.offset + piece.size - 1) / LAYOUT_LINE;
    return UINT64_MAX << piece.offset / LAYOUT_LINE & UINT64_MAX >> (63 - last);
}

// Blocks come subsystem by subsystem, so a page need remember only the last.
static void count_block(const Census *census, const Inspected *record, uint32_t slot,
                        uint32_t subsystem, Spread *spread) {
    uintptr_t address = (uintptr_t)machine.blocks[slot];
    uint32_t last_holder = may_be_shared(record) ? claim(census, address, subsystem) : 0;
    spread->live_bytes += record->size;
    if (last_holder == subsystem) {
        return;
    }
    PageWalk walk = pages_walk(&census->pages, address, stored_size(record, slot));
    for (Piece piece; pages_next(&walk, &piece);) {
        PageUse *use = &census->uses[piece.page];
        if (use->subsystem != subsystem) {
            *use = (PageUse){0, subsystem, use->live_bytes};
            spread->pages++;
        }
        spread->stored_bytes += piece.size;
        spread->lines += (uint64_t)__builtin_popcountll(lines_of(piece) & ~use->lines);
        use->lines |= lines_of(piece);
        use->live_bytes += last_holder == 0 ? piece.size : 0;
    }
}

static void count_subsystems(Census *census, Layout *layout, const Inspected *records) {
    uint32_t slots = shared->job.shape.slots;
    size_t links = slots + layout->subsystem_count;
    uint32_t *next = worker_table(links, sizeof *next);
    uint32_t *first = next + slots;
    census->sharer_capacity = 1;
    for (uint32_t slot = slots - 1; slot > SCRATCH_SLOT; slot--) {
        if (records[slot].live) {
            uint32_t *head = &first[layout_owners(layout)[records[slot].site].subsystem];
            next[slot] = *head;
            *head = slot;
            census->sharer_capacity += may_be_shared(&records[slot]) ? 2 : 0;
        }
    }
    census->sharers = worker_table(census->sharer_capacity, sizeof(Sharer));
    for (uint32_t i = 0; i < layout->subsystem_count; i++) {
        for (uint32_t slot = first[i]; slot != SCRATCH_SLOT; slot = next[slot]) {
            count_block(census, &records[slot], slot, i + 1, &layout_spreads(layout)[i]);
        }
    }
    worker_table_free(census->sharers, census->sharer_capacity, sizeof(Sharer));
    worker_table_free(next, links, sizeof *next);
}

static void draw_map(const Census *census, const Pages *at_start, HeapMap *map) {
    const uint32_t left_out = UINT32_MAX;
    map->pages = census->pages.count;
    for (const PageRun *run = at_start->runs; run < at_start->runs + at_start->run_count; run++) {
        PageWalk walk = pages_walk(&census->pages, run->start, run->end - run->start);
        for (Piece piece; pages_next(&walk, &piece);) {
            if (census->uses[piece.page].live_bytes == 0) {
                census->uses[piece.page].live_bytes = left_out;
                map->pages--;
            }
        }
    }
    map->pages_a_cell = map->pages / MAP_CELLS + 1;
    uint64_t drawn = 0;
    for (const PageUse *use = census->uses; use < census->uses + census->pages.count; use++) {
        if (use->live_bytes != left_out) {
            uint32_t bytes = within_page(use->live_bytes);
            map->by_fill[(bytes * (FILL_CLASSES - 1) + LAYOUT_PAGE - 1) / LAYOUT_PAGE]++;
            map->cell_bytes[drawn++ / map->pages_a_cell] += bytes;
        }
    }
}

void placement_at_peak(Layout *layout, const Inspected *records, const Pages *at_start) {
    Census census = {.pages = pages_list()};
    census.uses = worker_table(census.pages.count, sizeof *census.uses);
    count_subsystems(&census, layout, records);
    draw_map(&census, at_start, &layout->map);
    worker_table_free(census.uses, census.pages.count, sizeof *census.uses);
    pages_free(&census.pages);
}

// Who keeps a page resident.
enum { KEPT_BY_NONE, KEPT_BY_ORIGIN /* plus its index */ };
static const uint32_t KEPT_BY_SEVERAL = UINT32_MAX - 1;
static const uint32_t KEPT_BY_OTHERS = UINT32_MAX; // from start-up, or of the next level

typedef struct {
    uint32_t keeper;
    uint32_t live_bytes;
} KeptPage;

static void keep_pages(KeptPage *pages, PageWalk walk, uint32_t keeper) {
    for (Piece piece; pages_next(&walk, &piece);) {
        KeptPage *page = &pages[piece.page];
        page->live_bytes = within_page(page->live_bytes + piece.size);
        uint32_t *kept = &page->keeper;
        if (*kept == KEPT_BY_NONE || keeper == KEPT_BY_OTHERS) {
            *kept = keeper;
        } else if (*kept != keeper && *kept != KEPT_BY_OTHERS) {
            *kept = KEPT_BY_SEVERAL;
        }
    }
}

void placement_at_drop(Layout *layout, const Inspected *records, const Drop *drop) {
    Pages pages = pages_list();
    KeptPage *keepers = worker_table(pages.count, sizeof *keepers);
    Pin *pins = layout_pins(layout);
    for (uint32_t slot = 0; slot < shared->job.shape.slots; slot++) {
        const Inspected *record = &records[slot];
        if (!record->live) {
            continue;
        }
        uint32_t origin = layout_owners(layout)[record->site].origin;
        bool survivor = record->born >= layout->first_level && record->born < drop->level_end;
        pins[origin].blocks += survivor;
        pins[origin].live_bytes += survivor ? record->size : 0;
        keep_pages(keepers,
                   pages_walk(&pages, (uintptr_t)machine.blocks[slot], stored_size(record, slot)),
                   survivor ? KEPT_BY_ORIGIN + origin : KEPT_BY_OTHERS);
    }
    for (const KeptPage *page = keepers; page < keepers + pages.count; page++) {
        layout->pinned_pages += page->keeper != KEPT_BY_NONE && page->keeper != KEPT_BY_OTHERS;
        if (page->keeper != KEPT_BY_NONE && page->keeper < KEPT_BY_SEVERAL) {
            pins[page->keeper - KEPT_BY_ORIGIN].pages++;
            pins[page->keeper - KEPT_BY_ORIGIN].held_bytes += LAYOUT_PAGE - page->live_bytes;
        }
    }
    worker_table_free(keepers, pages.count, sizeof *keepers);
    pages_free(&pages);
}
