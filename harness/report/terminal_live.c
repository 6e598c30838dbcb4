#include "report/terminal_live.h"

#include "report/terminal.h"
#include "support/columns.h"
#include "support/json.h"
#include "support/text.h"

static void add_row(Columns *table, const json_t *row, bool is_baseline) {
    if (!terminal_begin_row(table, row)) {
        return;
    }
    columns_add(table, "%s", text_duration(json_number(row, "time_ns")).text);
    terminal_add_comparison(table, row, is_baseline);
    g_autofree char *cpu = terminal_verdict(json_object_get(row, "cpu_vs_baseline"));
    columns_add(table, "%s", text_duration(json_number(row, "cpu_ns")).text);
    columns_add(table, "%s", is_baseline ? "baseline" : cpu);
    columns_add(table, "%s", text_bytes(json_number(row, "peak_rss_bytes")).text);
}

void terminal_print_live(const json_t *results) {
    const json_t *rows = json_object_get(results, "rows");
    if (json_array_size(rows) == 0) {
        return;
    }
    Columns *table =
        columns_new((const char *[]){"backend", ">wall time", ">ratio", ">99% range", "game is",
                                     ">CPU time", "by CPU", ">peak RSS", NULL});
    uint64_t rounds = 0;
    for (size_t i = 0; i < json_array_size(rows); i++) {
        add_row(table, json_array_get(rows, i), i == 0);
        rounds = MAX(rounds, json_count(json_array_get(rows, i), "repetitions"));
    }
    g_autofree char *name = text_printable(json_string_at(json_array_get(rows, 0), "workload"));
    printf("%s (live): %s round%s\n", name, text_count(rounds).text, rounds == 1 ? "" : "s");
    columns_print(table, stdout);
}
