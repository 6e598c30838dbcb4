#include "report/terminal.h"

#include "report/terminal_game.h"
#include "support/columns.h"
#include "support/json.h"
#include "support/text.h"

#include <string.h>

char *terminal_verdict(const json_t *comparison) {
    const char *verdict = json_string_at(comparison, "verdict");
    double ratio = json_number(comparison, "ratio");
    if (strcmp(verdict, "faster") == 0 || strcmp(verdict, "slower") == 0) {
        return g_strdup_printf("%.2fx %s", ratio < 1 ? 1 / ratio : ratio, verdict);
    }
    return g_strdup(verdict);
}

void terminal_add_comparison(Columns *table, const json_t *row, bool is_baseline) {
    const json_t *comparison = json_object_get(row, "vs_baseline");
    if (!json_is_object(comparison) || is_baseline) {
        columns_add(table, "%s", is_baseline ? "1.00" : "-");
        columns_add(table, " ");
        columns_add(table, "%s", is_baseline ? "baseline" : "no baseline");
        return;
    }
    g_autofree char *verdict = terminal_verdict(comparison);
    double high = json_number(comparison, "high");
    columns_add(table, "%.2f", json_number(comparison, "ratio"));
    if (high < 1000 * json_number(comparison, "low")) {
        columns_add(table, "%.2f-%.2f", json_number(comparison, "low"), high);
    } else {
        columns_add(table, "-");
    }
    columns_add(table, "%s", verdict);
}

static void add_ratio(Columns *table, const json_t *row, const char *key) {
    // Footprints come in pages, so over less than one the ratio says nothing.
    if (json_is_number(json_object_get(row, key)) && json_number(row, "peak_live_bytes") >= 4096) {
        columns_add(table, json_number(row, key) < 100 ? "%.2f" : "%.0f", json_number(row, key));
    } else {
        columns_add(table, "-");
    }
}

bool terminal_begin_row(Columns *table, const json_t *row) {
    columns_add(table, "%s", json_string_at(row, "backend"));
    if (strcmp(json_string_at(row, "status"), "ok") != 0) {
        g_autofree char *text =
            g_strdup_printf("%s: %s", json_string_at(row, "status"), json_string_at(row, "reason"));
        columns_add_rest(table, text);
        return false;
    }
    return true;
}

static void add_row(Columns *table, const json_t *row, double events, bool is_baseline) {
    if (!terminal_begin_row(table, row)) {
        return;
    }
    columns_add(table, "%.1f", json_number(row, "time_ns") / events);
    columns_add(table, "%.1f", json_number(row, "floor_ns") / events);
    terminal_add_comparison(table, row, is_baseline);
    columns_add(table, "%s", text_bytes(json_number(row, "peak_footprint_bytes")).text);
    add_ratio(table, row, "fragmentation");
    columns_add(table, "%s", text_percent(json_number(row, "served_share")).text);
}

void terminal_print_heading(const json_t *workload) {
    g_autofree char *name = text_printable(json_string_at(workload, "name"));
    printf("%s (%s): %s events, %s live at the peak", name, json_string_at(workload, "kind"),
           text_count(json_count(workload, "events")).text,
           text_bytes(json_number(workload, "peak_live_bytes")).text);
    if (json_number(workload, "run_time_ns") > 0) {
        printf(", ran for %s", text_duration(json_number(workload, "run_time_ns")).text);
    }
    putchar('\n');
    if (json_is_true(json_object_get(workload, "strings_inferred"))) {
        puts("  " INFERRED_STRINGS_CAVEAT);
    }
}

static void print_notes(const json_t *row) {
    g_autofree char *name = text_printable(json_string_at(row, "backend"));
    if (json_number(row, "unsafe_share") >= 0.05) {
        printf("  %s is single-threaded, which kept it from %s of the requests\n", name,
               text_percent(json_number(row, "unsafe_share")).text);
    }
}

void terminal_print_duel(const json_t *results, const json_t *workload, size_t first_row) {
    terminal_print_heading(workload);
    Columns *table =
        columns_new((const char *[]){"backend", ">ns/event", ">loop", ">ratio", ">99% range",
                                     "replay is", ">peak footprint", ">frag", ">served", NULL});
    const json_t *rows = json_object_get(results, "rows");
    double events = MAX(1, json_number(workload, "events"));
    for (size_t i = first_row; i < json_array_size(rows); i++) {
        add_row(table, json_array_get(rows, i), events, i == first_row);
    }
    columns_print(table, stdout);
    for (size_t i = first_row; i < json_array_size(rows); i++) {
        print_notes(json_array_get(rows, i));
    }
    terminal_print_game(workload, rows, first_row);
    putchar('\n');
}

void terminal_print_legend(void) {
    puts("loop: the replay's own part of ns/event. ratio: time over the baseline's. frag: peak\n"
         "footprint over peak live bytes. served: requests that did not go to the base allocator.");
}
