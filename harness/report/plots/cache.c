#include "report/plots/plot.h"

#include <math.h>

typedef struct {
    double memory_bytes;
    double missed_bytes;
    double load_ns;
} Extremes;

static bool add_point(Figure *figure, size_t policy, const json_t *point, Extremes *most) {
    double memory = quantity_at(point, "memory_bytes");
    double missed = quantity_at(point, "missed_bytes");
    double time = quantity_at(point, "load_ns");
    FIGURE_ROW(figure, policy, memory, missed, time);
    *most = (Extremes){fmax(most->memory_bytes, memory), fmax(most->missed_bytes, missed),
                       fmax(most->load_ns, time)};
    return memory >= 0 && missed >= 0 && time >= 0;
}

static bool prepare(Figure *figure) {
    static const char *const policies[] = {"each_time", "once_a_level", "keep_everything"};
    const json_t *cache = json_object_get(figure->matchup->workload, "cache");
    Extremes most = {0};
    bool whole = json_array_size(json_object_get(cache, "curve")) > 0;
    for (size_t i = 0; i < G_N_ELEMENTS(policies); i++) {
        whole &= add_point(figure, i, json_object_get(cache, policies[i]), &most);
    }
    // Beyond everything the curve is flat.
    double widest = most.memory_bytes;
    size_t index;
    const json_t *point;
    json_array_foreach(json_object_get(cache, "curve"), index, point) {
        whole &= add_point(figure, G_N_ELEMENTS(policies), point, &most);
    }
    figure_axis(figure, "x", widest * 1.08, UNIT_BYTES);
    figure_axis(figure, "bytes", most.missed_bytes * 1.08, UNIT_BYTES);
    figure_axis(figure, "time", most.load_ns * 1.08, UNIT_NANOSECONDS);
    return whole;
}

const Plot cache_plot = {
    .name = "cache",
    .title = "What a resource cache would load",
    .caption = "The line is the LRU cache at each budget, and the marks are what a game would "
               "otherwise do. Resources that are held stay, whatever the budget. Load time is a "
               "model, not a measurement.",
    .columns = "but here a policy (each time, once a level, keep everything, lru); memory in "
               "bytes, bytes loaded, modelled time in ns",
    .prepare = prepare,
};
