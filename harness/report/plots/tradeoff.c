#include "report/judge.h"
#include "report/plots/plot.h"

#include <math.h>

// In pixels. tradeoff.gp gives the plot's area this size.
enum { AREA_WIDTH = 850, AREA_HEIGHT = 340, MARK_RADIUS = 12, LABEL_HEIGHT = 16 };

typedef struct {
    double x, y; // the centre
    double width, height;
} Box;

typedef struct {
    double low, high;
} Range;

static Range range_of(const Matchup *matchup, const char *path) {
    double limit = figure_limit(matchup, path);
    double low = limit;
    for (size_t i = 0; i < matchup->count; i++) {
        low = fmin(low, entry_quantity(&matchup->entries[i], path));
    }
    return (Range){fmax(0, low - fmax((limit - low) * 0.15, low * 0.08)), limit};
}

// A value beyond the range lies on its edge.
static double place(Range range, double value, double length) {
    return (fmin(value, range.high) - range.low) / (range.high - range.low) * length;
}

static bool is_free(Box box, const GArray *taken) {
    for (guint i = 0; i < taken->len; i++) {
        Box other = g_array_index(taken, Box, i);
        if (fabs(box.x - other.x) * 2 < box.width + other.width &&
            fabs(box.y - other.y) * 2 < box.height + other.height) {
            return false;
        }
    }
    return box.x >= box.width / 2 && box.x + box.width / 2 <= AREA_WIDTH && box.y >= 0 &&
           box.y <= AREA_HEIGHT;
}

// The nearest free place to the right or left of the mark, or else the first one tried.
static Box place_label(Box mark, const char *text, const GArray *taken) {
    double width = (double)(g_utf8_strlen(text, -1) * LETTER_WIDTH);
    for (int attempt = 0; attempt < 4 * AREA_HEIGHT / LABEL_HEIGHT; attempt++) {
        int lines = (attempt + 2) / 4 * (attempt & 2 ? 1 : -1);
        double reach = width / 2 + MARK_RADIUS + 1 + (lines != 0 ? MARK_RADIUS : 0);
        Box box = {mark.x + (attempt & 1 ? -reach : reach), mark.y + lines * LABEL_HEIGHT, width,
                   LABEL_HEIGHT - 1};
        if (is_free(box, taken)) {
            return box;
        }
    }
    return (Box){mark.x + width / 2 + MARK_RADIUS, mark.y, width, LABEL_HEIGHT};
}

static void add_entry(Figure *figure, size_t index, Box mark, GArray *taken) {
    const Entry *entry = &figure->matchup->entries[index];
    double time = entry_quantity(entry, "time_ns");
    double footprint = entry_quantity(entry, "peak_footprint_bytes");
    g_autofree char *name = figure_name(entry);
    g_autofree char *time_text = unit_text(UNIT_NANOSECONDS, time);
    g_autofree char *size_text = unit_text(UNIT_BYTES, footprint);
    g_autofree char *label =
        mark.x >= AREA_WIDTH || mark.y >= AREA_HEIGHT
            ? g_strdup_printf("%s (off the scale: %s, %s)", name, time_text, size_text)
            : g_strdup(name);
    Box box = place_label(mark, label, taken);
    g_array_append_val(taken, box);
    bool on_left = box.x < mark.x;
    figure_element(figure, "label_x", index, box.x + (on_left ? box.width : -box.width) / 2);
    figure_element(figure, "label_y", index, box.y);
    figure_element(figure, "label_on_left", index, on_left);
    figure_item(figure, "labels", index, "%s", label);
    FIGURE_ROW(figure, index, time, footprint, judge_best_tradeoff(figure->matchup, entry),
               box.y != mark.y);
}

static bool is_placed(const Entry *entry) {
    return entry_quantity(entry, "time_ns") + entry_quantity(entry, "peak_footprint_bytes") >= 0;
}

static bool prepare(Figure *figure) {
    const Matchup *matchup = figure->matchup;
    Range times = range_of(matchup, "time_ns");
    Range sizes = range_of(matchup, "peak_footprint_bytes");
    g_autoptr(GArray) taken = g_array_new(FALSE, FALSE, sizeof(Box));
    for (const Entry *entry = matchup->entries; entry < matchup->entries + matchup->count;
         entry++) {
        Box mark = {place(times, entry_quantity(entry, "time_ns"), AREA_WIDTH),
                    place(sizes, entry_quantity(entry, "peak_footprint_bytes"), AREA_HEIGHT),
                    2 * MARK_RADIUS, 2 * MARK_RADIUS};
        g_array_append_vals(taken, &mark, is_placed(entry));
    }
    if (taken->len < 2) {
        return false;
    }
    figure_array(figure, "labels", matchup->count);
    figure_array(figure, "label_x", matchup->count);
    figure_array(figure, "label_y", matchup->count);
    figure_array(figure, "label_on_left", matchup->count);
    for (size_t i = 0, mark = 0; i < matchup->count; i++) {
        if (is_placed(&matchup->entries[i])) {
            add_entry(figure, i, g_array_index(taken, Box, mark++), taken);
        } else {
            figure_item(figure, "labels", i, "%s", "");
        }
    }
    figure_axis(figure, "x", times.high, UNIT_NANOSECONDS);
    figure_axis(figure, "y", sizes.high, UNIT_BYTES);
    figure_number(figure, "x_low", times.low);
    figure_number(figure, "y_low", sizes.low);
    figure_number(figure, "area_width", AREA_WIDTH);
    figure_number(figure, "area_height", AREA_HEIGHT);
    return true;
}

const Plot tradeoff_plot = {
    .name = "tradeoff",
    .title = "Time against footprint",
    .caption =
        "Down and left is better; the axes need not start at zero. A ring marks a best "
        "trade-off: no other backend is clearly better on one axis and as good on the other.",
    .columns =
        "time in ns, peak footprint in bytes, 1 for a best trade-off, 1 for a line to its name",
    .prepare = prepare,
};
