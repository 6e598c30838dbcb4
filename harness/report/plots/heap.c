#include "report/plots/plot.h"

#include "replay/layout.h"

#include <string.h>

static size_t add_cells(Figure *figure, size_t index) {
    const Entry *entry = &figure->matchup->entries[index];
    const char *cells = json_string_at(json_object_get(entry->row, "heap_map"), "cells");
    size_t count = entry->ok ? MIN(strspn(cells, ".0123456789"), MAP_CELLS) : 0;
    for (size_t cell = 0; cell < count; cell++) {
        FIGURE_ROW(figure, index, (double)cell, cells[cell] == '.' ? 0 : cells[cell] - '0' + 1);
    }
    return count;
}

static bool prepare(Figure *figure) {
    size_t cells = 0;
    for (size_t i = 0; i < figure->matchup->count; i++) {
        cells += add_cells(figure, i);
    }
    figure_number(figure, "most_cells", MAP_CELLS);
    figure_notes(figure, "resident_notes", "heap_map.resident_bytes", UNIT_BYTES);
    figure_notes(figure, "empty_notes", "heap_map.empty_bytes", UNIT_BYTES);
    return cells > 0;
}

const Plot heap_plot = {
    .name = "heap",
    .title = "The heap's pages at the peak",
    .caption = "Each backend's resident pages when the live bytes peak, by address, column after "
               "column. Dark is full, pale is thinly used, and orange has nothing live on it. A "
               "cell stands for more pages in a larger heap.",
    .layout = "rows",
    .columns = "cell, tenths of it that are live (rounded up)",
    .prepare = prepare,
};
