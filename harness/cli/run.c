#include "cli/command.h"
#include "cli/measuring.h"
#include "cli/opening.h"
#include "measure/results.h"
#include "profile/bundled.h"
#include "report/terminal.h"
#include "support/interrupt.h"
#include "support/json.h"

#include <stdio.h>

static const double DEFAULT_SECONDS = 10;

static GStrv default_workloads(GError **error) {
    g_autoptr(GPtrArray) list = bundled_list(error);
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    for (guint i = 0; list != NULL && i < list->len; i++) {
        const Bundled *bundled = list->pdata[i];
        if (bundled->by_default) {
            g_strv_builder_add(names, bundled->name);
        }
    }
    return list != NULL ? g_strv_builder_end(names) : NULL;
}

static int run(char **arguments, GError **error) {
    DuelOptions options;
    if (!measuring_options(&options, DEFAULT_SECONDS, error)) {
        return ERROR_USAGE;
    }
    g_autoptr(GPtrArray) contenders = measuring_contenders(NULL, true, error);
    if (contenders == NULL) {
        return ERROR_USAGE;
    }
    g_auto(GStrv) names = arguments[0] != NULL ? g_strdupv(arguments) : default_workloads(error);
    g_autoptr(Output) output = NULL;
    if (names == NULL || !opening_check(names, error) || !measuring_begin(&output, names, error)) {
        return ERROR_FAILED;
    }
    g_autoptr(json_t) results = results_new("replay", options.huge_pages);
    for (char **name = names; *name != NULL && *error == NULL && !interrupted(); name++) {
        g_autoptr(Workload) workload = opening_open(*name, error);
        if (workload != NULL) {
            measuring_duel(workload, contenders, options, results, error);
        }
    }
    if (*error == NULL) {
        terminal_print_legend();
    }
    return measuring_end(output, results, error);
}

const Command run_command = {
    .name = "run",
    .usage = "[WORKLOAD...]",
    .summary = "Replay workloads on each backend, and compare time and memory",
    .examples =
        "  heapduel run\n"
        "  heapduel run game.hdt --backends glibc,mimalloc,pool+mimalloc -o results.json\n"
        "  heapduel run game.hdt --backends 'jemalloc,jemalloc[MALLOC_CONF=tcache:false]'\n",
    .options =
        (const GOptionEntry[]){{"output", 'o', 0, G_OPTION_ARG_FILENAME, &measuring.output,
                                "Save the results", "R.json"},
                               RULES_OPTION SUBSYSTEM_OPTION RACE_OPTIONS REPLAY_OPTIONS{
                                   "paced", 0, 0, G_OPTION_ARG_NONE, &measuring.paced,
                                   "Measure memory at the recorded pace, on the real clock", NULL},
                               {"cache-budget", 0, 0, G_OPTION_ARG_FILENAME,
                                &measuring.cache_budget, "The budget of lru (default: 128MiB)",
                                "SIZE"},
                               {"verify", 0, 0, G_OPTION_ARG_NONE, &measuring.verify,
                                "Also check every block's alignment and contents", NULL},
                               G_OPTION_ENTRY_NULL},
    .most_arguments = -1,
    .run = run,
};
