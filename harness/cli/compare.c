#include "cli/command.h"
#include "measure/regression.h"
#include "measure/results.h"
#include "report/terminal_regression.h"
#include "support/json.h"
#include "support/text.h"

#include <math.h>

static double time_percent = 20;
static double memory_percent = 5;
static gboolean memory_only;

static json_t *read_results(const char *path, GError **error) {
    g_autoptr(json_t) document = json_file_read(path, error);
    json_t *results = document != NULL ? results_of_document(document, path, error) : NULL;
    if (json_is_false(json_object_get(results, "complete"))) {
        notice("%s is from a run that was cut short", path);
    }
    return json_incref(results);
}

static bool conclude(const GArray *changes, char **paths, GError **error) {
    const char *refusal = NULL;
    unsigned compared = 0;
    unsigned regressed = 0;
    for (guint i = 0; i < changes->len; i++) {
        const RowChange *row = &g_array_index(changes, RowChange, i);
        refusal = refusal != NULL ? refusal : row->refusal;
        compared += row->broke || row->memory.limit > 0;
        regressed += row->broke || row->time.regressed || row->memory.regressed;
    }
    if (compared > 0 || refusal == NULL) {
        terminal_print_changes(changes);
    }
    if (refusal != NULL && (!memory_only || compared == 0)) {
        g_autofree char *why = text_printable(refusal);
        return error_set(error, "cannot compare %s with %s: %s", paths[0], paths[1], why);
    }
    if (compared == 0) {
        return error_set(error, "%s and %s have no measured row in common", paths[0], paths[1]);
    }
    printf("%u of %u row%s got worse\n", regressed, compared, compared == 1 ? "" : "s");
    return regressed == 0;
}

static int run(char **arguments, GError **error) {
    if (!(time_percent >= 0 && memory_percent >= 0 && isfinite(time_percent + memory_percent))) {
        error_usage(error, "a threshold is a percentage, 0 or more");
        return ERROR_USAGE;
    }
    g_autoptr(json_t) before = read_results(arguments[0], error);
    g_autoptr(json_t) after = before != NULL ? read_results(arguments[1], error) : NULL;
    if (after == NULL) {
        return ERROR_FAILED;
    }
    g_autoptr(GArray) changes = regression_find(
        before, after, (Thresholds){time_percent / 100, memory_percent / 100, memory_only});
    return conclude(changes, arguments, error) ? 0 : ERROR_FAILED;
}

const Command compare_command = {
    .name = "compare",
    .usage = "OLD.json NEW.json",
    .summary = "Fail if results have become worse",
    .examples = "  heapduel compare main.json branch.json\n"
                "  heapduel compare main.json branch.json --memory-only --memory-threshold 2\n",
    .options =
        (const GOptionEntry[]){{"time-threshold", 0, 0, G_OPTION_ARG_DOUBLE, &time_percent,
                                "Allow this much more time (default: 20)", "PERCENT"},
                               {"memory-threshold", 0, 0, G_OPTION_ARG_DOUBLE, &memory_percent,
                                "Allow this much more peak memory (default: 5)", "PERCENT"},
                               {"memory-only", 0, 0, G_OPTION_ARG_NONE, &memory_only,
                                "Leave out times, and rows that cannot be compared", NULL},
                               G_OPTION_ENTRY_NULL},
    .least_arguments = 2,
    .most_arguments = 2,
    .run = run,
};
