#include "report/plots/plot.h"

#include <math.h>

enum { MOST_SUBSYSTEMS = 12, NAME_LETTERS = 26 };
// Smaller and larger sizes are drawn with these powers of two.
enum { FIRST_OCTAVE = 3, LAST_OCTAVE = 20, OCTAVES = LAST_OCTAVE - FIRST_OCTAVE + 1 };

static const char *const spans[] = {"lifetimes.within_frame", "lifetimes.within_level",
                                    "lifetimes.other", "lifetimes.to_the_end"};

static void make_shares(double *counts, size_t length) {
    double total = 0;
    for (size_t i = 0; i < length; i++) {
        total += counts[i];
    }
    for (size_t i = 0; i < length; i++) {
        counts[i] /= fmax(total, 1);
    }
}

static void add_subsystem(Figure *figure, size_t index, const json_t *subsystem) {
    double shares[G_N_ELEMENTS(spans) + OCTAVES] = {0};
    double *sizes = shares + G_N_ELEMENTS(spans);
    for (size_t i = 0; i < G_N_ELEMENTS(spans); i++) {
        shares[i] = fmax(0, quantity_at(subsystem, spans[i]));
    }
    size_t at;
    const json_t *size;
    json_array_foreach(json_object_get(subsystem, "sizes"), at, size) {
        double octave = fmin(fmax(log2(quantity_at(size, "up_to")), FIRST_OCTAVE), LAST_OCTAVE);
        sizes[(int)octave - FIRST_OCTAVE] += fmax(0, quantity_at(size, "count"));
    }
    make_shares(shares, G_N_ELEMENTS(spans));
    make_shares(sizes, OCTAVES);
    figure_row(figure, index, shares, G_N_ELEMENTS(shares));

    g_autofree char *name = figure_shorten(json_string_at(subsystem, "name"), NAME_LETTERS);
    g_autofree char *requests = unit_text(UNIT_COUNT, quantity_at(subsystem, "requests"));
    figure_item(figure, "subsystems", index, "%s", name);
    figure_item(figure, "requests", index, "%s", requests);
}

static bool prepare(Figure *figure) {
    const json_t *subsystems = json_object_get(figure->matchup->workload, "subsystems");
    size_t count = MIN(json_array_size(subsystems), MOST_SUBSYSTEMS);
    figure_array(figure, "subsystems", count);
    figure_array(figure, "requests", count);
    for (size_t i = 0; i < count; i++) {
        add_subsystem(figure, i, json_array_get(subsystems, i));
    }
    return count > 0;
}

const Plot subsystems_plot = {
    .name = "subsystems",
    .title = "Sizes and lifetimes by subsystem",
    .caption = "The busiest subsystems' requests. A few small sizes suit a pool; blocks that end "
               "with their frame or level suit the zone, and those kept to the end an ROHeap.",
    .columns = "but here a subsystem; shares of its blocks that end in their frame, in their "
               "level, later and at the end; shares of sizes up to 8, 16 ... 1 MiB or more",
    .prepare = prepare,
};
