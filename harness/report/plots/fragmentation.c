#include "report/plots/plot.h"

static bool prepare(Figure *figure) {
    const Matchup *matchup = figure->matchup;
    for (size_t i = 0; i < matchup->count; i++) {
        FIGURE_ROW(figure, i, entry_quantity(&matchup->entries[i], "fragmentation"),
                   entry_quantity(&matchup->entries[i], "end_fragmentation"));
    }
    double limit = figure_limit(matchup, "fragmentation");
    figure_axis(figure, "peak", limit, UNIT_RATIO);
    figure_axis(figure, "end", figure_limit(matchup, "end_fragmentation"), UNIT_RATIO);
    figure_notes(figure, "peak_notes", "fragmentation", UNIT_RATIO);
    figure_notes(figure, "end_notes", "end_fragmentation", UNIT_RATIO);
    g_autofree char *live =
        unit_text(UNIT_BYTES, quantity_at(matchup->entries->row, "end_live_bytes"));
    figure_text(figure, "end_live", live);
    return limit > 0;
}

const Plot fragmentation_plot = {
    .name = "fragmentation",
    .title = "Fragmentation",
    .caption = "Bytes of memory used for each byte that the program holds; 1 is no waste. Sharing, "
               "or blocks that are never touched, can bring it under 1. Where little is live at "
               "the end, a few kept pages make a large ratio.",
    .layout = "rows",
    .columns = "footprint over live bytes at the peak, the same at the end",
    .prepare = prepare,
};
