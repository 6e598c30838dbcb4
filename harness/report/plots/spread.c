#include "report/plots/plot.h"

#include <string.h>

enum { MOST_SUBSYSTEMS = 6, NAME_LETTERS = 16 };

static const json_t *subsystems_of(const Entry *entry) {
    return entry->ok ? json_object_get(json_object_get(entry->row, "spread"), "subsystems") : NULL;
}

// Every row lists the same subsystems in the same order.
static bool prepare(Figure *figure) {
    const Matchup *matchup = figure->matchup;
    const json_t *named = NULL;
    for (size_t i = 0; i < matchup->count && named == NULL; i++) {
        named = subsystems_of(&matchup->entries[i]);
    }
    size_t count = MIN(json_array_size(named), MOST_SUBSYSTEMS);
    figure_array(figure, "subsystems", count);
    figure_array(figure, "sizes", count);
    for (size_t column = 0; column < count; column++) {
        const json_t *subsystem = json_array_get(named, column);
        g_autofree char *name = figure_shorten(json_string_at(subsystem, "name"), NAME_LETTERS);
        g_autofree char *size = unit_text(UNIT_BYTES, quantity_at(subsystem, "live_bytes"));
        figure_item(figure, "subsystems", column, "%s", name);
        figure_item(figure, "sizes", column, "%s", size);
        for (size_t i = 0; i < matchup->count; i++) {
            const json_t *spread = json_array_get(subsystems_of(&matchup->entries[i]), column);
            double pages = quantity_at(spread, "page_ratio");
            double lines = quantity_at(spread, "line_ratio");
            if (pages >= 0 && lines >= 0) {
                FIGURE_ROW(figure, i, (double)column + 1, pages, lines);
            }
        }
    }
    return count > 0 && strchr(figure->data->str, '\n')[1] != '\0';
}

const Plot spread_plot = {
    .name = "spread",
    .title = "How far each subsystem is spread",
    .caption = "The pages and cache lines that the largest subsystems' blocks lie on at the peak, "
               "over the least that could hold them. At 1 the blocks are packed; at 2 a walk "
               "through all of them touches twice as much.",
    .layout = "rows",
    .columns = "subsystem, pages over the least, cache lines over the least",
    .prepare = prepare,
};
