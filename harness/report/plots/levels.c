#include "report/plots/plot.h"

static bool prepare(Figure *figure) {
    const Matchup *matchup = figure->matchup;
    for (size_t i = 0; i < matchup->count; i++) {
        FIGURE_ROW(figure, i, entry_quantity(&matchup->entries[i], "level_loads.median_ns"),
                   entry_quantity(&matchup->entries[i], "level_loads.worst_ns"));
    }
    double limit = figure_limit(matchup, "level_loads.worst_ns");
    figure_axis(figure, "x", limit, UNIT_NANOSECONDS);
    figure_notes(figure, "median_notes", "level_loads.median_ns", UNIT_NANOSECONDS);
    figure_notes(figure, "worst_notes", "level_loads.worst_ns", UNIT_NANOSECONDS);
    return limit > 0;
}

const Plot levels_plot = {
    .name = "levels",
    .title = "Allocator time a level load",
    .caption = "The replay's time for the allocations of one load. Reading and parsing files are "
               "not in it.",
    .layout = "rows",
    .columns = "the median load, the worst load (both in ns)",
    .prepare = prepare,
};
