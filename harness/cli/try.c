#include "cli/command.h"
#include "cli/measuring.h"
#include "measure/live.h"
#include "measure/results.h"
#include "report/terminal_live.h"
#include "support/json.h"

static const double DEFAULT_SECONDS = 60;

static bool only_allocators(const GPtrArray *contenders, GError **error) {
    for (guint i = 0; i < contenders->len; i++) {
        const Contender *contender = contenders->pdata[i];
        if (contender->has_strategy || g_str_has_suffix(contender->name, ".json")) {
            return error_usage(error,
                               "%s needs changes to the game's code, and 'try' can only swap "
                               "malloc; record the game, and measure it with 'heapduel run'",
                               contender->name);
        }
    }
    return true;
}

static int run(char **arguments, GError **error) {
    DuelOptions options;
    if (!measuring_options(&options, DEFAULT_SECONDS, error)) {
        return ERROR_USAGE;
    }
    g_autoptr(GPtrArray) contenders = measuring_contenders(NULL, false, error);
    if (contenders == NULL || !only_allocators(contenders, error)) {
        return ERROR_USAGE;
    }
    g_autofree char *game = g_find_program_in_path(arguments[0]);
    if (game == NULL) {
        error_set(error, "cannot start %s: no such program, or it is not executable", arguments[0]);
        return ERROR_FAILED;
    }
    g_autoptr(Output) output = NULL;
    if (!measuring_begin(&output, arguments, error)) {
        return ERROR_FAILED;
    }
    g_autoptr(json_t) results = results_new("live", options.huge_pages);
    if (live_duel(arguments, contenders, options.limits, options.huge_pages, results, error)) {
        terminal_print_live(results);
    }
    return measuring_end(output, results, error);
}

const Command try_command = {
    .name = "try",
    .usage = "[-o R.json] -- GAME [ARGUMENT...]",
    .summary = "Run the real game under each system allocator, and compare",
    .examples = "  heapduel try -- ./game --timedemo demo1\n"
                "  heapduel try --backends glibc,mimalloc -o live.json -- ./start-game.sh\n",
    .options = (const GOptionEntry[]){{"output", 'o', 0, G_OPTION_ARG_FILENAME, &measuring.output,
                                       "Save the results", "R.json"},
                                      RACE_OPTIONS G_OPTION_ENTRY_NULL},
    .least_arguments = 1,
    .most_arguments = -1,
    .runs_program = true,
    .run = run,
};
