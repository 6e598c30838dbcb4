#include "cli/command.h"
#include "cli/measuring.h"
#include "cli/table_duel.h"
#include "support/json.h"
#include "support/text.h"

#include <unistd.h>

static const char *trace_path;
static gboolean as_json;
static SheetOptions sheet;

static void add_counts(json_t *json, const CellCounts *counts) {
    json_set_count(json, "cells", counts->cells);
    json_set_count(json, "bytes", counts->bytes);
    json_set_count(json, "distinct_strings", counts->distinct_strings);
    json_set_count(json, "distinct_bytes", counts->distinct_bytes);
}

static void print_json(const TableCounts *counts) {
    g_autoptr(json_t) json = json_object();
    json_set_count(json, "rows", counts->rows);
    add_counts(json, &counts->all);
    json_set_count(json, "empty_cells", counts->by_length[0].cells);
    json_t *lengths = json_array();
    for (size_t i = 0; i < LENGTH_CLASSES; i++) {
        json_t *class = json_pack("{s:s}", "name", length_classes[i].name);
        add_counts(class, &counts->by_length[i]);
        json_array_append_new(lengths, class);
    }
    json_object_set_new(json, "by_length", lengths);
    json_print(json);
}

static void print_counts(const TableCounts *counts) {
    printf("%s rows, %s cells (%s empty), %s distinct strings of %s\n",
           text_count(counts->rows).text, text_count(counts->all.cells).text,
           text_count(counts->by_length[0].cells).text,
           text_count(counts->all.distinct_strings).text,
           text_bytes((double)counts->all.distinct_bytes).text);
}

static bool load_into(int descriptor, const char *path, char **sheets, TableCounts *counts,
                      GError **error) {
    g_autofree char *name = g_path_get_basename(sheets[0]);
    g_autoptr(TraceWriter) writer = trace_writer_new(descriptor, path, ORIGIN_TABLE, name);
    return table_load(sheets, sheet, writer, counts, error);
}

static bool save_trace(char **sheets, TableCounts *counts, GError **error) {
    g_autoptr(Output) output =
        output_spares(trace_path, sheets, error) ? output_open(trace_path, error) : NULL;
    return output != NULL &&
           load_into(output_descriptor(output), trace_path, sheets, counts, error) &&
           output_commit(output, error);
}

static int duel_at_once(char **sheets, GError **error) {
    int descriptor = scratch_file_open(error);
    TableCounts counts;
    int status = ERROR_FAILED;
    if (descriptor >= 0 && load_into(descriptor, g_get_tmp_dir(), sheets, &counts, error)) {
        g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", descriptor);
        g_autofree char *name = sheets[1] == NULL
                                    ? g_strdup(sheets[0])
                                    : g_strdup_printf("%u sheets", g_strv_length(sheets));
        print_counts(&counts);
        status = table_duel(path, name, &counts, error);
    }
    close(descriptor);
    return status;
}

static int table(char **sheets, GError **error) {
    if (trace_path == NULL && !as_json) {
        return duel_at_once(sheets, error);
    }
    TableCounts counts;
    if (trace_path != NULL ? !save_trace(sheets, &counts, error)
                           : !table_load(sheets, sheet, NULL, &counts, error)) {
        return ERROR_FAILED;
    }
    (as_json ? print_json : print_counts)(&counts);
    return 0;
}

const Command table_command = {
    .name = "table",
    .usage = "SHEET...",
    .summary = "Load configuration sheets as a game would, and compare ways to keep them",
    .examples = "  heapduel table items.txt monsters.csv\n"
                "  heapduel table config/*.csv --encoding gbk -o tables.hdt\n",
    .options =
        (const GOptionEntry[]){{"output", 'o', 0, G_OPTION_ARG_FILENAME, &trace_path,
                                "Save the load as a trace, instead of duelling now", "T.hdt"},
                               {"json", 0, 0, G_OPTION_ARG_NONE, &as_json,
                                "Print the counts, instead of duelling", NULL},
                               SHEET_OPTION_ENTRIES(sheet),
                               RACE_OPTIONS G_OPTION_ENTRY_NULL},
    .least_arguments = 1,
    .most_arguments = -1,
    .run = table,
};
