#include "backends/unit.h"

static Source place(const UnitSpec *spec, const Request *request, unsigned *state) {
    (void)spec, (void)request, (void)state;
    return SOURCE_ROHEAP;
}

static bool open_heap(Unit *unit, const UnitSpec *spec, hd_backing backing) {
    hd_roheap_init(&unit->heap, &(hd_roheap_config){.page_size = spec->parameters[ROHEAP_PAGE_SIZE],
                                                    .backing = backing});
    return true;
}

static void recycle(Unit *unit, Source source) {
    (void)source;
    hd_roheap_reset(&unit->heap);
}

const Strategy roheap_strategy = {
    .name = "roheap",
    .summary = "bumps through pages; reset at a mark where nothing in it is live",
    .parameters = {[ROHEAP_PAGE_SIZE] = {"page_size", 1 << 30}},
    .kinds = ANY_KIND,
    .recycled_at_frame = BIT(SOURCE_ROHEAP),
    .recycled_at_level = BIT(SOURCE_ROHEAP),
    .place = place,
    .room = room_aligned,
    .open = open_heap,
    .recycle = recycle,
};
