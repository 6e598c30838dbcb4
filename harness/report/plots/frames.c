#include "report/plots/plot.h"

#include <math.h>

static bool prepare(Figure *figure) {
    const Matchup *matchup = figure->matchup;
    double last = 0;
    double shortest = INFINITY;
    double longest = 1;
    figure_notes(figure, "notes", "frames.median_ns", UNIT_NANOSECONDS);
    for (size_t i = 0; i < matchup->count; i++) {
        const Entry *entry = &matchup->entries[i];
        const json_t *series = json_object_get(json_object_get(entry->row, "frames"), "series");
        size_t count = figure_series(figure, i, series, 2);
        for (size_t j = 0; j < count; j++) {
            const json_t *point = json_array_get(series, j);
            last = fmax(last, quantity(json_array_get(point, 0)));
            shortest = fmin(shortest, quantity(json_array_get(point, 1)));
            longest = fmax(longest, quantity(json_array_get(point, 1)));
        }
        g_autofree char *worst =
            unit_text(UNIT_NANOSECONDS, entry_quantity(entry, "frames.worst_ns"));
        if (count > 0) {
            figure_item(figure, "notes", i, "worst %s", worst);
        }
    }
    shortest = fmax(1, fmin(shortest, longest));
    figure_number(figure, "last_frame", last);
    figure_number(figure, "lowest_power", floor(log10(shortest)));
    figure_number(figure, "highest_power", floor(log10(longest)) + 1);
    return last > 1;
}

const Plot frames_plot = {
    .name = "frames",
    .title = "Allocator time a frame",
    .caption = "Spikes are hitches; a whole frame at 60 Hz has 16.7 ms. The scale is logarithmic. "
               "In a long run, each point is the worst frame of its stretch.",
    .layout = "panels",
    .columns = "frame, time in ns; one block a backend",
    .prepare = prepare,
};
