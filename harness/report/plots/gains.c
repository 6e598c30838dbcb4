#include "report/plots/plot.h"
#include "support/text.h"

#include <math.h>

// An interval is cut off at so many times the largest saving, so that it flattens no bar.
enum { WIDEST_INTERVAL = 20 };

static bool prepare(Figure *figure) {
    const Matchup *plan = figure->matchup;
    double largest = 1;
    double least = 0;
    double most = 0;
    figure_array(figure, "notes", plan->count);
    for (size_t i = 0; i < plan->count; i++) {
        const json_t *row = plan->entries[i].row;
        double saved = amount_at(row, "gain.saved.ns");
        double low = amount_at(row, "gain.saved.low_ns");
        double high = amount_at(row, "gain.saved.high_ns");
        largest = fmax(largest, fabs(saved));
        least = fmin(least, fmin(low, saved));
        most = fmax(most, fmax(high, saved));
        FIGURE_ROW(figure, i, saved, low, high);
        g_autofree char *strategy = figure_shorten(plan_strategy_measured(row), 8);
        figure_item(figure, "notes", i, "%s with %s%s", text_duration(saved).text, strategy,
                    plan_keeps_malloc(row) ? ", not taken" : "");
    }
    least = fmax(least, -largest * WIDEST_INTERVAL);
    most = fmin(most, largest * WIDEST_INTERVAL);
    double margin = fmax(most - least, 1) * 0.04;
    figure_axis(figure, "x", fmax(most, -least) + margin, UNIT_NANOSECONDS);
    figure_number(figure, "x_low", least < 0 ? least - margin : 0);
    figure_number(figure, "x_high", most + margin);
    return plan->count > 0;
}

const Plot gains_plot = {
    .name = "gains",
    .title = "Time saved by subsystem",
    .caption =
        "Further right is better. A whisker is the 99% range: one that crosses zero shows no "
        "clear gain in time. A strategy may also be chosen for memory, for the worst frame "
        "or for loads that it avoids, which are not drawn. The first twelve measured subsystems "
        "are shown.",
    .layout = "rows",
    .columns = "time saved, interval's low end, its high end (all in ns)",
    .prepare = prepare,
};
