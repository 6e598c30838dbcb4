#include "measure/layout_json.h"

#include "measure/statistics.h"
#include "support/json.h"

enum { LISTED_PINS = 5, LISTED_SUBSYSTEMS = 32, DROP_SERIES_POINTS = 100 };

static uint64_t divide_up(uint64_t value, uint64_t step) {
    return (value + step - 1) / step;
}

static int larger_first(uint64_t a, uint64_t b) {
    return (a < b) - (a > b);
}

static int heavier_pin_first(const void *a, const void *b) {
    const Pin *first = *(Pin *const *)a;
    const Pin *second = *(Pin *const *)b;
    return first->held_bytes != second->held_bytes
               ? larger_first(first->held_bytes, second->held_bytes)
               : larger_first(first->blocks, second->blocks);
}

static json_t *origin_json(const Subsystems *subsystems, size_t index) {
    size_t known = subsystems->origins->len;
    return json_text(index < known ? subsystems->origins->pdata[index]
                                   : subsystems->names->pdata[index - known]);
}

static json_t *pins_json(Layout *layout, const Subsystems *subsystems) {
    Pin *pins = layout_pins(layout);
    g_autoptr(GPtrArray) order = g_ptr_array_new();
    for (Pin *pin = pins; pin < pins + layout->origin_count; pin++) {
        if (pin->blocks > 0) {
            g_ptr_array_add(order, pin);
        }
    }
    g_ptr_array_sort(order, heavier_pin_first);
    json_t *list = json_array();
    for (guint i = 0; i < MIN(order->len, LISTED_PINS); i++) {
        const Pin *pin = order->pdata[i];
        json_t *json = json_pack("{s:o}", "name", origin_json(subsystems, (size_t)(pin - pins)));
        json_set_count(json, "blocks", pin->blocks);
        json_set_count(json, "live_bytes", pin->live_bytes);
        json_set_count(json, "pinned_bytes", pin->pages * LAYOUT_PAGE);
        json_set_count(json, "held_bytes", pin->held_bytes);
        json_array_append_new(list, json);
    }
    return list;
}

static uint64_t held_at(const Drop *drop) {
    return drop->footprint_bytes - MIN(drop->live_bytes, drop->footprint_bytes);
}

static void add_all_drops(json_t *json, const Layout *layout) {
    size_t count = layout->drop_count;
    g_autofree double *held = g_new(double, count);
    for (size_t i = 0; i < count; i++) {
        held[i] = (double)held_at(&layout->drops[i]);
    }
    json_set_count(json, "count", count);
    json_set_count(json, "median_held_bytes", (uint64_t)median(held, count));
    json_set_count(json, "worst_held_bytes", (uint64_t)quantile(held, count, 1));
    json_t *series = json_array();
    size_t points = MIN(count, DROP_SERIES_POINTS);
    for (size_t point = 1; point <= points; point++) {
        const Drop *drop = &layout->drops[point * count / points - 1];
        json_array_append_new(series, json_pack("[III]", (json_int_t)drop->level,
                                                (json_int_t)drop->live_bytes,
                                                (json_int_t)drop->footprint_bytes));
    }
    json_object_set_new(json, "series", series);
}

static json_t *after_level_json(Layout *layout, const Workload *workload) {
    const Drop *last = &layout->drops[layout->drop_count - 1];
    json_t *json = json_object();
    json_set_count(json, "level", last->level);
    json_set_count(json, "event", last->event);
    json_set_count(json, "live_bytes", last->live_bytes);
    json_set_count(json, "footprint_bytes", last->footprint_bytes);
    json_set_count(json, "held_bytes", held_at(last));
    json_set_count(json, "pinned_bytes", layout->pinned_pages * LAYOUT_PAGE);
    json_object_set_new(json, "sites", pins_json(layout, &workload->subsystems));
    add_all_drops(json, layout);
    return json;
}

typedef struct {
    uint64_t pages;
    uint64_t least_pages;
    uint64_t lines;
    uint64_t least_lines;
} Extent;

static Extent extent_of(const Spread *spread) {
    return (Extent){spread->pages, divide_up(spread->stored_bytes, LAYOUT_PAGE), spread->lines,
                    divide_up(spread->stored_bytes, LAYOUT_LINE)};
}

static json_t *with_extent(json_t *json, Extent extent) {
    json_set_count(json, "pages", extent.pages);
    json_set_count(json, "least_pages", extent.least_pages);
    json_set_number(json, "page_ratio", (double)extent.pages / (double)extent.least_pages);
    json_set_count(json, "lines", extent.lines);
    json_set_count(json, "least_lines", extent.least_lines);
    json_set_number(json, "line_ratio", (double)extent.lines / (double)extent.least_lines);
    return json;
}

static int larger_spread_first(const void *a, const void *b) {
    return larger_first((*(Spread *const *)a)->live_bytes, (*(Spread *const *)b)->live_bytes);
}

static json_t *spread_json(Layout *layout, const GPtrArray *names) {
    Spread *spreads = layout_spreads(layout);
    g_autoptr(GPtrArray) order = g_ptr_array_new();
    Extent total = {0};
    for (Spread *spread = spreads; spread < spreads + names->len; spread++) {
        Extent extent = extent_of(spread);
        total = (Extent){total.pages + extent.pages, total.least_pages + extent.least_pages,
                         total.lines + extent.lines, total.least_lines + extent.least_lines};
        if (spread->live_bytes > 0) {
            g_ptr_array_add(order, spread);
        }
    }
    g_ptr_array_sort(order, larger_spread_first);
    json_t *list = json_array();
    for (guint i = 0; i < MIN(order->len, LISTED_SUBSYSTEMS); i++) {
        const Spread *spread = order->pdata[i];
        json_t *json = json_pack("{s:o}", "name", json_text(names->pdata[spread - spreads]));
        json_set_count(json, "live_bytes", spread->live_bytes);
        json_array_append_new(list, with_extent(json, extent_of(spread)));
    }
    json_t *json = with_extent(json_object(), total);
    json_object_set_new(json, "subsystems", list);
    return json;
}

static json_t *map_json(const HeapMap *map) {
    char cells[MAP_CELLS + 1] = {0};
    for (uint64_t i = 0; i * map->pages_a_cell < map->pages; i++) {
        uint64_t room = MIN(map->pages_a_cell, map->pages - i * map->pages_a_cell) * LAYOUT_PAGE;
        cells[i] = ".0123456789"[divide_up(map->cell_bytes[i] * 10, room)];
    }
    json_t *by_fill = json_array();
    for (int i = 0; i < FILL_CLASSES; i++) {
        json_array_append_new(by_fill, json_integer((json_int_t)map->by_fill[i]));
    }
    json_t *json = json_pack("{s:s, s:o}", "cells", cells, "pages_by_fill", by_fill);
    json_set_count(json, "cell_bytes", map->pages_a_cell * LAYOUT_PAGE);
    json_set_count(json, "resident_bytes", map->pages * LAYOUT_PAGE);
    json_set_count(json, "empty_bytes", map->by_fill[0] * LAYOUT_PAGE);
    return json;
}

void layout_add_to_row(Layout *layout, const Workload *workload, json_t *row) {
    if (layout->drop_count > 0) {
        json_object_set_new(row, "after_level", after_level_json(layout, workload));
    }
    if (layout->map.pages > 0) {
        json_object_set_new(row, "spread", spread_json(layout, workload->subsystems.names));
        json_object_set_new(row, "heap_map", map_json(&layout->map));
    }
}
