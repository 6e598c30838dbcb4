#include "report/terminal_game.h"

#include "report/judge.h"
#include "report/tables.h"
#include "support/columns.h"
#include "support/text.h"

#include <string.h>

static const Column game_columns[] = {
    {">frame median", "frames.median_ns", UNIT_NANOSECONDS, NULL},
    {">99%", "frames.p99_ns", UNIT_NANOSECONDS, NULL},
    {">worst", "frames.worst_ns", UNIT_NANOSECONDS, NULL},
    {">in frame", "frames.worst", UNIT_COUNT, NULL},
    {">level load", "level_loads.median_ns", UNIT_NANOSECONDS, NULL},
    {">held after", "after_level.held_bytes", UNIT_BYTES, NULL},
    {">page faults", "page_faults", UNIT_COUNT, NULL},
};

// The baseline, and the rows that have figures of their own.
static GArray *entries_shown(const json_t *rows, size_t first_row) {
    GArray *entries = g_array_new(FALSE, FALSE, sizeof(Entry));
    for (size_t i = first_row; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        Entry entry = {.row = row,
                       .name = json_string_at(row, "backend"),
                       .ok = strcmp(json_string_at(row, "status"), "ok") == 0,
                       .is_baseline = i == first_row};
        if (entry.ok && (entry.is_baseline || !judge_idle(&entry))) {
            g_array_append_val(entries, entry);
        }
    }
    return entries;
}

static void print_table(const Matchup *matchup) {
    const char *titles[G_N_ELEMENTS(game_columns) + 2] = {"backend"};
    const Column *shown[G_N_ELEMENTS(game_columns)];
    size_t count = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(game_columns); i++) {
        if (column_shows(&game_columns[i], matchup)) {
            shown[count++] = &game_columns[i];
            titles[count] = game_columns[i].title;
        }
    }
    Columns *table = columns_new(titles);
    for (const Entry *entry = matchup->entries; entry < matchup->entries + matchup->count;
         entry++) {
        columns_add(table, "%s", entry->name);
        for (size_t i = 0; i < count; i++) {
            g_autofree char *text = column_text(shown[i], entry);
            columns_add(table, "%s", text);
        }
    }
    putchar('\n');
    columns_print(table, stdout);
}

// Without marks there is too little for a table.
static void print_page_faults(const Matchup *matchup) {
    for (size_t i = 0; i < matchup->count; i++) {
        g_autofree char *name = text_printable(matchup->entries[i].name);
        printf("%s %s %s", i == 0 ? "  Page faults:" : ",", name,
               text_count(json_count(matchup->entries[i].row, "page_faults")).text);
    }
    puts(".");
}

static void print_pin(const Entry *entry) {
    const json_t *after = json_object_get(entry->row, "after_level");
    const json_t *site = json_array_get(json_object_get(after, "sites"), 0);
    if (json_count(site, "held_bytes") == 0) {
        return;
    }
    g_autofree char *backend = text_printable(entry->name);
    g_autofree char *name = text_printable(json_string_at(site, "name"));
    printf("  Held after level %s under %s: %s of it is pinned by %s blocks from\n  %s.\n",
           text_count(json_count(after, "level")).text, backend,
           text_bytes(json_number(site, "held_bytes")).text,
           text_count(json_count(site, "blocks")).text, name);
}

static void print_stake(const json_t *workload, const Matchup *matchup) {
    double most = quantity_at(workload, "most_saved_share_of_run");
    const Entry *best = NULL;
    for (const Entry *entry = matchup->entries; entry < matchup->entries + matchup->count;
         entry++) {
        if (strcmp(entry_verdict(entry), "faster") == 0 &&
            (best == NULL || entry_quantity(entry, "time_ns") < entry_quantity(best, "time_ns"))) {
            best = entry;
        }
    }
    if (!(most >= 0)) {
        return;
    }
    if (best != NULL) {
        g_autofree char *name = text_printable(best->name);
        printf("  At stake: %s saves %s of the run time", name,
               text_percent(json_number(best->row, "saved_share_of_run")).text);
    } else {
        fputs("  At stake: no backend is shown to save run time", stdout);
    }
    printf("; no allocator could save over %s.\n", text_percent(MIN(most, 1)).text);
    puts("  A replay is not the live game: `heapduel try -- GAME` checks the system allocators.");
}

void terminal_print_game(const json_t *workload, const json_t *rows, size_t first_row) {
    g_autoptr(GArray) entries = entries_shown(rows, first_row);
    Matchup matchup = {.count = entries->len, .entries = (Entry *)entries->data};
    if (entries->len == 0) {
        return;
    }
    if (json_count(workload, "frames") + json_count(workload, "levels") > 0) {
        print_table(&matchup);
    } else {
        print_page_faults(&matchup);
    }
    print_pin(matchup.entries);
    print_stake(workload, &matchup);
}
