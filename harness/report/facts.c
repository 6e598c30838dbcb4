#include "report/facts.h"

#include "report/tables.h"

static void fact_clear(void *fact) {
    g_free(((Fact *)fact)->value);
}

static GArray *facts_new(void) {
    GArray *facts = g_array_new(FALSE, FALSE, sizeof(Fact));
    g_array_set_clear_func(facts, fact_clear);
    return facts;
}

static void add_text(GArray *facts, const char *label, const char *text) {
    if (*text != '\0') {
        g_array_append_vals(facts, &(Fact){label, g_strdup(text)}, 1);
    }
}

static void add_number(GArray *facts, const char *label, Unit unit, double value) {
    if (value > 0) {
        g_array_append_vals(facts, &(Fact){label, unit_text(unit, value)}, 1);
    }
}

static void add_switch(GArray *facts, const char *label, const json_t *value) {
    add_text(facts, label, json_is_true(value) ? "on" : json_is_false(value) ? "off" : "");
}

GArray *facts_of_workload(const Matchup *matchup) {
    const json_t *workload = matchup->workload;
    GArray *facts = facts_new();
    add_text(facts, "Program", json_string_at(workload, "program"));
    add_number(facts, "Run time", UNIT_NANOSECONDS, quantity_at(workload, "run_time_ns"));
    add_number(facts, "Events", UNIT_COUNT, quantity_at(workload, "events"));
    add_number(facts, "Peak live", UNIT_BYTES, quantity_at(workload, "peak_live_bytes"));
    add_number(facts, "Threads", UNIT_COUNT, quantity_at(workload, "threads"));
    add_number(facts, "Levels", UNIT_COUNT, quantity_at(workload, "levels"));
    add_number(facts, "Frames", UNIT_COUNT, quantity_at(workload, "frames"));
    add_number(facts, "Repetitions", UNIT_COUNT, entry_quantity(matchup->entries, "repetitions"));
    add_text(facts, "Results", matchup->source->label);
    return facts;
}

static void add_allocators(GArray *facts, const json_t *results) {
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GString) list = g_string_new(NULL);
    size_t index;
    const json_t *row;
    json_array_foreach(json_object_get(results, "rows"), index, row) {
        const char *name = json_string_at(json_object_get(row, "base"), "name");
        const char *version = json_string_at(json_object_get(row, "base"), "version");
        if (*version != '\0' && g_hash_table_add(seen, (char *)name)) {
            g_string_append_printf(list, "%s%s %s", list->len > 0 ? ", " : "", name, version);
        }
    }
    add_text(facts, "Allocators", list->str);
}

GArray *facts_of_source(const ResultFile *source) {
    const json_t *machine = json_object_get(source->results, "machine");
    const json_t *settings = json_object_get(source->results, "settings");
    GArray *facts = facts_new();
    add_text(facts, "Processor", json_string_at(machine, "processor"));
    add_number(facts, "Cores", UNIT_COUNT, quantity_at(machine, "cores"));
    add_number(facts, "Memory", UNIT_BYTES, quantity_at(machine, "memory_bytes"));
    add_text(facts, "System", json_string_at(machine, "system"));
    add_text(facts, "Kernel", json_string_at(machine, "kernel"));
    add_allocators(facts, source->results);
    const json_t *huge_pages = json_object_get(settings, "huge_pages");
    if (g_str_equal(json_string_at(source->results, "kind"), "live") && !json_is_true(huge_pages)) {
        add_text(facts, "Huge pages", "as the system has them");
    } else {
        add_switch(facts, "Huge pages", huge_pages);
    }
    add_switch(facts, "Recorded pace", json_object_get(settings, "paced"));
    add_number(facts, "Confidence", UNIT_SHARE, quantity_at(settings, "confidence"));
    add_number(facts, "A tie is within", UNIT_SHARE, quantity_at(settings, "tie_margin"));
    add_text(facts, "Measured",
             json_string_at(json_object_get(source->document, "context"), "date"));
    add_text(facts, "heapduel", json_string_at(source->results, "version"));
    return facts;
}

GPtrArray *facts_warnings(const Findings *report) {
    GPtrArray *warnings = g_ptr_array_new();
    for (guint i = 0; i < report->sources->len; i++) {
        const ResultFile *source = report->sources->pdata[i];
        size_t index;
        const json_t *warning;
        json_array_foreach(json_object_get(source->results, "warnings"), index, warning) {
            if (json_is_string(warning)) {
                g_ptr_array_add(warnings, (char *)json_string_value(warning));
            }
        }
    }
    return warnings;
}
