#include "report/plots/plot.h"

#include "measure/statistics.h"
#include "report/escape.h"

#include <math.h>

enum { LONGEST_NAME = 30 };

// A value over so many times the median is cut off: sooner where it would flatten a crowd, and
// later if it is the baseline's, which the others are read against.
enum { CROWD = 5, OUTLIER_IN_CROWD = 3, OUTLIER = 10 };

static void put_number(GString *out, double value) {
    if (isfinite(value)) {
        g_string_append_printf(out, "%.12g", value);
    } else {
        g_string_append(out, "NaN");
    }
}

// With a point, since gnuplot divides whole numbers without a remainder.
void figure_number(Figure *figure, const char *name, double value) {
    g_string_append_printf(figure->variables, "%s = %.3f\n", name, value);
}

void figure_text(Figure *figure, const char *name, const char *text) {
    g_string_append_printf(figure->variables, "%s = ", name);
    escape_gnuplot(figure->variables, text);
    g_string_append_c(figure->variables, '\n');
}

void figure_array(Figure *figure, const char *name, size_t count) {
    g_string_append_printf(figure->variables, "array %s[%zu]\n", name, MAX(count, 1));
}

void figure_item(Figure *figure, const char *array, size_t index, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *name = g_strdup_printf("%s[%zu]", array, index + 1);
    figure_text(figure, name, text);
}

void figure_element(Figure *figure, const char *array, size_t index, double value) {
    g_autofree char *name = g_strdup_printf("%s[%zu]", array, index + 1);
    figure_number(figure, name, value);
}

void figure_notes(Figure *figure, const char *array, const char *path, Unit unit) {
    figure_array(figure, array, figure->matchup->count);
    for (size_t i = 0; i < figure->matchup->count; i++) {
        const Entry *entry = &figure->matchup->entries[i];
        g_autofree char *text = entry->ok
                                    ? unit_text(unit, entry_quantity(entry, path))
                                    : figure_shorten(json_string_at(entry->row, "status"), 12);
        figure_item(figure, array, i, "%s", text);
    }
}

void figure_row(Figure *figure, size_t index, const double *values, size_t count) {
    g_string_append_printf(figure->data, "%zu", index + 1);
    for (size_t i = 0; i < count; i++) {
        g_string_append_c(figure->data, ' ');
        put_number(figure->data, values[i]);
    }
    g_string_append_c(figure->data, '\n');
}

size_t figure_series(Figure *figure, size_t index, const json_t *series, size_t width) {
    g_autofree double *values = g_new(double, width);
    size_t count = figure->matchup->entries[index].ok ? json_array_size(series) : 0;
    for (size_t point = 0; point < MAX(count, 1); point++) {
        const json_t *numbers = count > 0 ? json_array_get(series, point) : NULL;
        for (size_t i = 0; i < width; i++) {
            values[i] = quantity(json_array_get(numbers, i));
        }
        figure_row(figure, index, values, width);
    }
    g_string_append(figure->data, "\n\n"); // ends a gnuplot `index`
    return count;
}

double figure_limit(const Matchup *matchup, const char *path) {
    g_autofree double *values = g_new0(double, matchup->count);
    size_t count = 0;
    for (size_t i = 0; i < matchup->count; i++) {
        values[count] = entry_quantity(&matchup->entries[i], path);
        count += values[count] >= 0;
    }
    if (count == 0) {
        return NAN;
    }
    // The lower of two middle values, so that one huge value in two is still cut off.
    size_t middle = (count - 1) / 2;
    double typical = quantile(values, count, (double)middle / fmax(1, (double)count - 1));
    double most = typical * (count >= CROWD ? OUTLIER_IN_CROWD : OUTLIER);
    double baseline = entry_quantity(matchup->entries, path);
    most = baseline <= typical * OUTLIER ? fmax(most, baseline) : most;
    double limit = 1;
    bool cut = false;
    for (size_t i = 0; i < count; i++) {
        bool fits = values[i] <= most || typical == 0;
        limit = fits ? fmax(limit, values[i]) : limit;
        cut |= !fits;
    }
    return limit * (cut ? 1.5 : 1.08);
}

void figure_axis(Figure *figure, const char *axis, double limit, Unit unit) {
    const char *const *name =
        unit == UNIT_BYTES         ? (const char *[]){"B", "KiB", "MiB", "GiB", NULL}
        : unit == UNIT_NANOSECONDS ? (const char *[]){"ns", "µs", "ms", "s", NULL}
        : unit == UNIT_COUNT       ? (const char *[]){"count", "thousands", "millions", NULL}
                                   : (const char *[]){"", NULL};
    double step = unit == UNIT_BYTES ? 1024 : 1000;
    double divisor = 1;
    limit = fmax(limit, 1);
    for (; name[1] != NULL && limit / divisor >= 2 * step; name++) {
        divisor *= step;
    }
    g_string_append_printf(figure->variables,
                           "%s_unit = %.1f; %s_unit_name = \"%s\"; %s_limit = %.4f\n", axis,
                           divisor, axis, *name, axis, limit / divisor);
}

char *figure_shorten(const char *text, long letters) {
    long length = g_utf8_strlen(text, -1);
    if (length <= letters) {
        return g_strdup(text);
    }
    g_autofree char *start = g_utf8_substring(text, 0, letters / 2);
    return g_strconcat(start, "…", g_utf8_offset_to_pointer(text, length - (letters - 1) / 2),
                       NULL);
}

char *figure_name(const Entry *entry) {
    return figure_shorten(entry->name, LONGEST_NAME);
}
