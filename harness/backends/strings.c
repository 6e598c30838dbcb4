#include "backends/unit.h"

// In an ROHeap the table is dropped whole, and its other blocks lie in the same heap.
static Source place(const UnitSpec *spec, const Request *request, unsigned *state) {
    (void)state;
    if (request->kind == EVENT_STRING) {
        return SOURCE_STRINGS;
    }
    return spec->parameters[STRINGS_IN_ROHEAP] != 0 ? SOURCE_ROHEAP : SOURCE_BASE;
}

static bool open_table(Unit *unit, const UnitSpec *spec, hd_backing backing) {
    hd_roheap_init(&unit->heap, &(hd_roheap_config){.backing = backing});
    hd_strings_config config = {
        .heap = spec->parameters[STRINGS_IN_ROHEAP] != 0 ? &unit->heap : NULL, .backing = backing};
    hd_strings_init(&unit->strings, &config);
    return true;
}

const Strategy strings_strategy = {
    .name = "strings",
    .summary = "one counted copy of each distinct string",
    .parameters = {[STRINGS_IN_ROHEAP] = {"roheap", 1}},
    .kinds = BIT(EVENT_STRING),
    .place = place,
    .room = room_aligned,
    .open = open_table,
};
