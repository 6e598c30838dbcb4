#include "report/plots/plot.h"

#include <math.h>

enum { SITE_LETTERS = 44 };

static void add_site(Figure *figure, size_t index, const json_t *site) {
    bool pins = figure->matchup->entries[index].ok && quantity_at(site, "held_bytes") > 0;
    g_autofree char *name = figure_shorten(json_string_at(site, "name"), SITE_LETTERS);
    g_autofree char *bytes = unit_text(UNIT_BYTES, quantity_at(site, "held_bytes"));
    figure_item(figure, "site_names", index, "%s", pins ? name : "");
    figure_item(figure, "site_bytes", index, "%s", pins ? bytes : "–");
}

static bool prepare(Figure *figure) {
    const Matchup *matchup = figure->matchup;
    double level = 0;
    figure_array(figure, "site_names", matchup->count);
    figure_array(figure, "site_bytes", matchup->count);
    for (size_t i = 0; i < matchup->count; i++) {
        const Entry *entry = &matchup->entries[i];
        const json_t *sites = json_object_get(json_object_get(entry->row, "after_level"), "sites");
        level = fmax(level, entry_quantity(entry, "after_level.level"));
        FIGURE_ROW(figure, i, entry_quantity(entry, "after_level.footprint_bytes"),
                   entry_quantity(entry, "after_level.held_bytes"));
        add_site(figure, i, json_array_get(sites, 0));
    }
    double limit = figure_limit(matchup, "after_level.footprint_bytes");
    figure_axis(figure, "x", limit, UNIT_BYTES);
    figure_number(figure, "level", level);
    figure_notes(figure, "notes", "after_level.held_bytes", UNIT_BYTES);
    return limit > 0;
}

const Plot held_plot = {
    .name = "held",
    .title = "Memory held after a level",
    .caption = "Grey is still live, and colour is what the backend holds beyond that, once the "
               "last level to be dropped is gone. The call site is the one whose blocks outlived "
               "their level and alone keep the most of that resident.",
    .layout = "rows",
    .columns = "footprint, held (both in bytes)",
    .prepare = prepare,
};
