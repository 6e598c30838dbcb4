#include "report/plots/plot.h"

#include <math.h>

// The footprint may peak long after the live bytes, when little is left to round.
static double rounding_when_fullest(const Entry *entry) {
    double rounding = entry_quantity(entry, "at_peak.rounding_bytes");
    double most_live = entry_quantity(entry, "at_peak.live_bytes");
    size_t index;
    const json_t *point;
    json_array_foreach(json_object_get(entry->row, "timeline"), index, point) {
        if (quantity(json_array_get(point, 1)) > most_live) {
            most_live = quantity(json_array_get(point, 1));
            rounding = quantity(json_array_get(point, 3));
        }
    }
    return rounding;
}

static void add_note(Figure *figure, const char *array, size_t index, double waste) {
    g_autofree char *text = unit_text(UNIT_BYTES, waste);
    if (figure->matchup->entries[index].ok) {
        figure_item(figure, array, index, "%s", text);
    }
}

// "The peak" is peak footprint against peak live bytes, as in the fragmentation figure.
static void add_entry(Figure *figure, size_t index) {
    const Entry *entry = &figure->matchup->entries[index];
    double peak = entry_quantity(entry, "peak_footprint_bytes");
    double excess = peak - entry_quantity(entry, "peak_live_bytes");
    double waste = excess < 0 ? 0 : excess;
    double rounding = fmin(waste, rounding_when_fullest(entry));
    double end_rounding = entry_quantity(entry, "at_end.rounding_bytes");
    double end_held = entry_quantity(entry, "at_end.held_bytes");
    FIGURE_ROW(figure, index, peak, rounding, waste - rounding,
               entry_quantity(entry, "end_footprint_bytes"), end_rounding, end_held);
    add_note(figure, "peak_notes", index, waste);
    add_note(figure, "end_notes", index, end_rounding + end_held);
}

static bool prepare(Figure *figure) {
    const Matchup *matchup = figure->matchup;
    figure_notes(figure, "peak_notes", "at_peak.held_bytes", UNIT_BYTES);
    figure_notes(figure, "end_notes", "at_end.held_bytes", UNIT_BYTES);
    for (size_t i = 0; i < matchup->count; i++) {
        add_entry(figure, i);
    }
    figure_axis(figure, "peak", figure_limit(matchup, "peak_footprint_bytes"), UNIT_BYTES);
    figure_axis(figure, "end", figure_limit(matchup, "end_footprint_bytes"), UNIT_BYTES);
    return figure_limit(matchup, "at_peak.held_bytes") > 0;
}

const Plot waste_plot = {
    .name = "waste",
    .title = "Where the waste is",
    .caption = "Rounding lies inside blocks, and better size classes cure it. Held memory lies "
               "between blocks: freed or never used, but not given back. The figures are the two "
               "together.",
    .layout = "rows",
    .columns = "footprint, rounding and held at the peak, the same at the end (all in bytes)",
    .prepare = prepare,
};
