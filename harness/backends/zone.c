#include "backends/unit.h"

// Level data lies on top of the global data, which cannot grow once there is any.
static Source place(const UnitSpec *spec, const Request *request, unsigned *locked) {
    (void)spec;
    if (request->lifetime == LIFETIME_GLOBAL) {
        return *locked ? SOURCE_BASE : SOURCE_ZONE_GLOBAL;
    }
    if (request->lifetime == LIFETIME_TEMP) {
        return SOURCE_ZONE_TEMP;
    }
    *locked = true;
    return SOURCE_ZONE_LEVEL;
}

static bool open_zone(Unit *unit, const UnitSpec *spec, hd_backing backing) {
    return hd_zone_init(&unit->zone,
                        &(hd_zone_config){.size = spec->parameters[ZONE_SIZE], .backing = backing});
}

static void recycle(Unit *unit, Source source) {
    if (source == SOURCE_ZONE_LEVEL) {
        hd_zone_drop_level(&unit->zone);
    } else {
        hd_zone_clear_temp(&unit->zone);
    }
}

static Tally tally(const Unit *unit) {
    hd_zone_regions peaks = hd_zone_peaks(&unit->zone);
    return (Tally){.region_peak_bytes = {peaks.global, peaks.level, peaks.temp}};
}

const Strategy zone_strategy = {
    .name = "zone",
    .summary = "one block for global, level and temporary data",
    .parameters = {[ZONE_SIZE] = {"size", TRACE_MAX_BLOCK_SIZE}},
    .kinds = ANY_KIND,
    .recycled_at_frame = BIT(SOURCE_ZONE_TEMP),
    .recycled_at_level = BIT(SOURCE_ZONE_TEMP) | BIT(SOURCE_ZONE_LEVEL),
    .place = place,
    .room = room_aligned,
    .open = open_zone,
    .recycle = recycle,
    .tally = tally,
};
