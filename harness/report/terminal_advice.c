#include "report/terminal.h"

#include "report/advice_text.h"
#include "support/columns.h"
#include "support/json.h"
#include "support/text.h"

enum { MOST_ROWS = 24, MOST_LEVELS = 40 };

static void add_owned(Columns *table, char *text) {
    columns_add(table, "%s", text);
    g_free(text);
}

static void print_subsystems(const json_t *subsystems) {
    Columns *table = columns_new((const char *[]){"subsystem", "advice", "time saved (99% range)",
                                                  ">memory saved", ">at stake", NULL});
    for (size_t i = 0; i < MIN(json_array_size(subsystems), MOST_ROWS); i++) {
        const json_t *entry = json_array_get(subsystems, i);
        const json_t *gain = json_object_get(entry, "gain");
        g_autofree char *why = advice_why_text(entry);
        g_autofree char *indented = g_strconcat("    ", why, NULL);
        columns_add(table, "%s", json_string_at(entry, "name"));
        add_owned(table, advice_strategy_text(entry));
        add_owned(table, advice_time_text(gain));
        add_owned(table, advice_memory_text(gain));
        add_owned(table, advice_stake_text(gain));
        columns_add_rest(table, indented);
    }
    columns_print(table, stdout);
    if (json_array_size(subsystems) > MOST_ROWS) {
        printf("  and %zu more, which the plan lists\n", json_array_size(subsystems) - MOST_ROWS);
    }
}

static void print_high_water_marks(const json_t *levels) {
    Columns *table = columns_new(
        (const char *[]){"high-water marks", ">global", ">level", ">temporary", ">outside", NULL});
    for (size_t i = 0; i < MIN(json_array_size(levels), MOST_LEVELS); i++) {
        add_owned(table, i == 0 ? g_strdup("before any level") : g_strdup_printf("level %zu", i));
        for (const char *const *key = (const char *[]){"global_bytes", "level_bytes", "temp_bytes",
                                                       "outside_bytes", NULL};
             *key != NULL; key++) {
            columns_add(table, "%s", text_bytes(json_number(json_array_get(levels, i), *key)).text);
        }
    }
    putchar('\n');
    columns_print(table, stdout);
}

void terminal_print_advice(const json_t *plan) {
    const json_t *advice = json_object_get(plan, "advice");
    const json_t *workloads = json_object_get(advice, "workloads");
    terminal_print_heading(json_array_get(workloads, json_array_size(workloads) - 1));
    print_subsystems(json_object_get(plan, "subsystems"));
    const json_t *zone = json_object_get(advice, "zone");
    if (json_object_get(zone, "fits") != NULL) {
        print_high_water_marks(json_object_get(zone, "levels"));
    }
    g_autofree char *best = text_printable(json_string_at(advice, "best_allocator"));
    printf("\nEach row is that change alone, against %s with all other traffic running.\n", best);
    g_autoptr(GPtrArray) sentences = advice_summary(plan);
    for (guint i = 0; i < sentences->len; i++) {
        g_autofree char *line = text_printable(sentences->pdata[i]);
        puts(line);
    }
}
