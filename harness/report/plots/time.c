#include "report/judge.h"
#include "report/plots/plot.h"

#include <math.h>

static bool prepare(Figure *figure) {
    const Matchup *matchup = figure->matchup;
    double limit = figure_limit(matchup, "time_ns");
    double baseline = entry_quantity(matchup->entries, "time_ns");
    double reach = limit;
    figure_notes(figure, "notes", "time_ns", UNIT_NANOSECONDS);
    figure_array(figure, "verdicts", matchup->count);
    for (size_t i = 0; i < matchup->count; i++) {
        const Entry *entry = &matchup->entries[i];
        double time = entry_quantity(entry, "time_ns");
        double scale = entry->is_baseline ? NAN : baseline;
        double high = entry_quantity(entry, "vs_baseline.high") * scale;
        reach = high < limit * 1.3 ? fmax(reach, high * 1.02) : reach;
        FIGURE_ROW(figure, i, time, entry_quantity(entry, "vs_baseline.low") * scale, high,
                   entry_quantity(entry, "floor_ns"));
        g_autofree char *verdict = judge_verdict_text(entry);
        figure_item(figure, "verdicts", i, "%s",
                    !entry->ok          ? ""
                    : judge_idle(entry) ? "served next to nothing"
                                        : verdict);
    }
    figure_axis(figure, "x", reach, UNIT_NANOSECONDS);
    figure_number(figure, "baseline", fmax(baseline, 0));
    figure_text(figure, "timed", matchup->live ? "run" : "replay");
    return limit > 0;
}

const Plot time_plot = {
    .name = "time",
    .title = "Time",
    .caption = "Shorter is faster. A whisker is the confidence interval against the baseline: one "
               "that crosses the dashed line shows no clear difference.",
    .layout = "rows",
    .columns = "median, interval's low end, its high end, the replay loop's part (all in ns)",
    .prepare = prepare,
};
