#include "report/plots/plot.h"

#include <math.h>

enum { MOST_LEVEL_LINES = 40, LEAST_NAME_LETTERS = 4 };

// A level is named where its stretch of the axis has room for that.
static void add_levels(Figure *figure, double events) {
    const json_t *marks = json_object_get(figure->matchup->workload, "level_marks");
    size_t total = json_array_size(marks);
    size_t stride = MAX(1, (total + MOST_LEVEL_LINES - 1) / MOST_LEVEL_LINES);
    size_t count = (total + stride - 1) / stride;
    figure_number(figure, "level_count", (double)count);
    figure_number(figure, "level_stride", (double)stride);
    figure_array(figure, "level_events", count);
    figure_array(figure, "level_names", count);
    for (size_t i = 0; i < count; i++) {
        const json_t *mark = json_array_get(marks, i * stride);
        double start = fmin(quantity_at(mark, "event"), events);
        double end = fmin(quantity_at(json_array_get(marks, (i + 1) * stride), "event"), events);
        long room = (long)((end - start) / events * FIGURE_WIDTH * 0.85 / LETTER_WIDTH) - 1;
        g_autofree char *name = figure_shorten(
            stride == 1 && room >= LEAST_NAME_LETTERS ? json_string_at(mark, "name") : "",
            MAX(room, 0));
        figure_element(figure, "level_events", i, start);
        figure_item(figure, "level_names", i, "%s", name);
    }
}

// A panel shares the others' scale unless its line would leave it.
static void add_panels(Figure *figure, double limit) {
    figure_array(figure, "tops", figure->matchup->count);
    figure_array(figure, "notes", figure->matchup->count);
    for (size_t i = 0; i < figure->matchup->count; i++) {
        const Entry *entry = &figure->matchup->entries[i];
        double peak = entry_quantity(entry, "peak_footprint_bytes");
        g_autofree char *text = unit_text(UNIT_BYTES, peak);
        figure_item(figure, "notes", i, "%s%s", text, peak > limit ? ", own scale" : "");
        figure_element(figure, "tops", i, peak > limit ? peak * 1.08 : limit);
        figure_series(figure, i, json_object_get(entry->row, "timeline"), 4);
    }
}

static bool prepare(Figure *figure) {
    const Matchup *matchup = figure->matchup;
    double events = 0;
    double limit = fmax(1, figure_limit(matchup, "peak_footprint_bytes"));
    size_t first_drawn = 0;

    for (size_t i = matchup->count; i-- > 0;) {
        const Entry *entry = &matchup->entries[i];
        const json_t *timeline = json_object_get(entry->row, "timeline");
        const json_t *last = json_array_get(timeline, json_array_size(timeline) - 1);
        if (entry->ok && quantity(json_array_get(last, 0)) >= 1) {
            events = fmax(events, quantity(json_array_get(last, 0)));
            limit = fmax(limit, entry_quantity(entry, "peak_live_bytes") * 1.08);
            first_drawn = i;
        }
    }
    if (events == 0) {
        return false;
    }
    add_panels(figure, limit);
    figure_axis(figure, "x", events, UNIT_COUNT);
    figure_axis(figure, "y", limit, UNIT_BYTES);
    figure_number(figure, "live_block", (double)first_drawn);
    add_levels(figure, events);
    return true;
}

const Plot footprint_plot = {
    .name = "footprint",
    .title = "Footprint over time",
    .caption = "Grey is what the program holds, and a line is what the backend takes from the "
               "system; the gap is waste. A line that climbs from level to level is a heap that "
               "does not recover. The small panels show each backend alone, with its peak.",
    .layout = "panels",
    .columns = "event, live bytes, footprint in bytes, rounding in bytes; one block a backend",
    .prepare = prepare,
};
