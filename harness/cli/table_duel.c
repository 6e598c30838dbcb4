#include "cli/table_duel.h"

#include "cli/measuring.h"
#include "measure/results.h"
#include "report/terminal.h"
#include "support/columns.h"
#include "support/error.h"
#include "support/json.h"
#include "support/text.h"

#define WAYS_TO_KEEP "glibc,jemalloc,mimalloc,tcmalloc,roheap,strings,strings[roheap=1]"

static const double DEFAULT_SECONDS = 2;
// Footprints come in pages, so less than a few of them tells nothing.
static const double LEAST_DIFFERENCE = 16 << 10;

static Workload *open_as(const char *path, const char *name, const char *subsystem,
                         GError **error) {
    Workload *workload = workload_open(path, &(WorkloadOptions){NULL, subsystem}, error);
    if (workload != NULL) {
        g_free(workload->name);
        workload->name = g_strdup(name);
    }
    return workload;
}

static void add_outcome(Columns *table, const Row *private, const Row *shared) {
    if (private->entrant.out || shared->entrant.out) {
        columns_add_rest(table, "not measured");
        return;
    }
    double before = (double)private->memory.peak.footprint_bytes;
    double after = (double)shared->memory.peak.footprint_bytes;
    g_autoptr(json_t) comparison = comparison_json(shared->entrant.versus_baseline);
    g_autofree char *time = terminal_verdict(comparison);
    columns_add(table, "%s", text_bytes(before).text);
    columns_add(table, "%s", text_bytes(after).text);
    if (ABS(before - after) < MAX(LEAST_DIFFERENCE, before * TIE_MARGIN)) {
        columns_add(table, "no difference");
    } else {
        columns_add(table, "%s %s", after < before ? "saves" : "costs",
                    text_bytes(ABS(before - after)).text);
    }
    columns_add(table, "%s", time);
}

static bool add_length(Columns *table, const char *path, size_t class, const CellCounts *counts,
                       DuelOptions options, GError **error) {
    const char *name = length_classes[class].name;
    g_autoptr(GPtrArray) pair = contender_parse_list("glibc,strings", true, 0, error);
    g_autoptr(Workload) workload = open_as(path, name, name, error);
    g_autoptr(Duel) duel = workload != NULL ? duel_run(workload, pair, options, error) : NULL;
    if (duel == NULL) {
        return false;
    }
    columns_add(table, "%s", name);
    columns_add(table, "%s", text_count(counts->cells).text);
    columns_add(table, "%s", text_count(counts->distinct_strings).text);
    add_outcome(table, duel->rows->pdata[0], duel->rows->pdata[1]);
    return true;
}

static void duel_by_length(const char *path, const TableCounts *counts, DuelOptions options,
                           GError **error) {
    options.limits.budget_seconds /= LENGTH_CLASSES;
    Columns *table =
        columns_new((const char *[]){"each length alone", ">cells", ">distinct", ">private (glibc)",
                                     ">shared", "sharing", "and is", NULL});
    for (size_t class = 0; class < LENGTH_CLASSES && *error == NULL; class ++) {
        if (counts->by_length[class].cells > 0) {
            add_length(table, path, class, &counts->by_length[class], options, error);
        }
    }
    columns_print(table, stdout);
}

int table_duel(const char *path, const char *name, const TableCounts *counts, GError **error) {
    DuelOptions options;
    g_autoptr(GPtrArray) contenders = measuring_options(&options, DEFAULT_SECONDS, error)
                                          ? measuring_contenders(WAYS_TO_KEEP, true, error)
                                          : NULL;
    g_autoptr(Workload) workload = contenders != NULL ? open_as(path, name, NULL, error) : NULL;
    g_autoptr(json_t) results = results_new("replay", options.huge_pages);
    if (workload == NULL) {
        return ERROR_FAILED;
    }
    if (counts->rows == 0) {
        error_set(error, "%s: there is no row to load", name);
    } else if (measuring_duel(workload, contenders, options, results, error)) {
        duel_by_length(path, counts, options, error);
        puts("\nA system allocator and roheap keep a private copy of each cell, empty ones too. "
             "strings\n"
             "shares equal cells, and strings[roheap=1] also puts them and the rows in an ROHeap.");
        terminal_print_legend();
    }
    return results_status(results, measuring.backends != NULL);
}
