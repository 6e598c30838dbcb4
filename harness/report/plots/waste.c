#include "report/plots/plot.h"

static void add_note(Figure *figure, const char *array, size_t index, double waste) {
    g_autofree char *text = unit_text(UNIT_BYTES, waste);
    if (waste >= 0) {
        figure_item(figure, array, index, "%s", text);
    }
}

static bool prepare(Figure *figure) {
    const Matchup *matchup = figure->matchup;
    figure_notes(figure, "peak_notes", "at_peak.held_bytes", UNIT_BYTES);
    figure_notes(figure, "end_notes", "at_end.held_bytes", UNIT_BYTES);
    for (size_t i = 0; i < matchup->count; i++) {
        const Entry *entry = &matchup->entries[i];
        double peak_rounding = entry_quantity(entry, "at_peak.rounding_bytes");
        double peak_held = entry_quantity(entry, "at_peak.held_bytes");
        double end_rounding = entry_quantity(entry, "at_end.rounding_bytes");
        double end_held = entry_quantity(entry, "at_end.held_bytes");
        FIGURE_ROW(figure, i, entry_quantity(entry, "peak_footprint_bytes"), peak_rounding,
                   peak_held, entry_quantity(entry, "end_footprint_bytes"), end_rounding, end_held);
        add_note(figure, "peak_notes", i, peak_rounding + peak_held);
        add_note(figure, "end_notes", i, end_rounding + end_held);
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
