#include "advise/advice.h"
#include "advise/header.h"
#include "cli/command.h"
#include "cli/measuring.h"
#include "cli/opening.h"
#include "measure/results.h"
#include "report/terminal.h"
#include "support/json.h"
#include "support/text.h"

#include <math.h>

static const double DEFAULT_SECONDS = 4;

static char *aim;
static char *min_gain;
static char *memory_budget;
static char *live_results;
static char *header_path;
static char *stored_plan;

static bool read_aim(AdviceOptions *options, GError **error) {
    for (int i = 0; aim_names[i] != NULL; i++) {
        if (aim == NULL || g_ascii_strcasecmp(aim, aim_names[i]) == 0) {
            options->aim = (Aim)i;
            return true;
        }
    }
    g_autofree char *hint = text_suggestion(aim, aim_names);
    return error_usage(error, "no aim is named '%s'; %s", aim, hint);
}

static bool read_min_gain(AdviceOptions *options, GError **error) {
    char *end = NULL;
    options->min_gain = min_gain != NULL ? g_ascii_strtod(min_gain, &end) / 100 : -1;
    return min_gain == NULL ||
           (end != min_gain && end[*end == '%'] == '\0' && options->min_gain >= 0 &&
            isfinite(options->min_gain)) ||
           error_usage(error, "--min-gain: '%s' is not a percentage such as 0.5", min_gain);
}

// The baseline of the live runs, and the allocator that was clearly fastest there, or else it
// again.
static bool read_live_results(char **baseline, char **best, GError **error) {
    g_autoptr(json_t) document = json_file_read(live_results, error);
    const json_t *results =
        document != NULL ? results_of_document(document, live_results, error) : NULL;
    if (results == NULL) {
        return false;
    }
    const json_t *rows = json_object_get(results, "rows");
    const json_t *fastest = json_array_get(rows, 0);
    if (!g_str_equal(json_string_at(results, "kind"), "live") ||
        json_number(fastest, "time_ns") <= 0) {
        return error_set(error, "%s: not the results of a 'heapduel try' whose baseline ran",
                         live_results);
    }
    *baseline = g_strdup(json_string_at(fastest, "backend"));
    size_t index;
    const json_t *row;
    json_array_foreach(rows, index, row) {
        if (g_str_equal(json_string_at(json_object_get(row, "vs_baseline"), "verdict"), "faster") &&
            json_number(row, "time_ns") < json_number(fastest, "time_ns")) {
            fastest = row;
        }
    }
    *best = g_strdup(json_string_at(fastest, "backend"));
    return true;
}

static GPtrArray *read_allocators(char **live_base, GError **error) {
    g_autofree char *baseline = NULL;
    if (live_results != NULL && measuring.backends != NULL) {
        error_usage(error, "--live names the allocators, so --backends cannot");
        return NULL;
    }
    if (live_results != NULL && !read_live_results(&baseline, live_base, error)) {
        return NULL;
    }
    g_autofree char *pair =
        baseline == NULL
            ? NULL
            : g_strjoin(",", baseline, g_str_equal(baseline, *live_base) ? NULL : *live_base, NULL);
    g_autoptr(GPtrArray) contenders = measuring_contenders(pair, false, error);
    for (guint i = 0; contenders != NULL && i < contenders->len; i++) {
        if (((Contender *)contenders->pdata[i])->has_strategy) {
            error_usage(error,
                        "--backends takes system allocators here; advise picks the strategies");
            return NULL;
        }
    }
    return g_steal_pointer(&contenders);
}

// The last recording is divided first, and the others by the rules that it came to.
static GPtrArray *open_alike(char **names, GError **error) {
    g_autoptr(GPtrArray) workloads = g_ptr_array_new_with_free_func((GDestroyNotify)workload_close);
    guint last = g_strv_length(names) - 1;
    g_autoptr(Workload) measured = opening_open(names[last], error);
    g_autoptr(Rules) rules =
        measured != NULL ? rules_parse(measured->subsystems.rules_text, names[last], error) : NULL;
    if (rules == NULL) {
        return NULL;
    }
    for (guint i = 0; i < last; i++) {
        Workload *workload = workload_open(names[i], &(WorkloadOptions){rules, NULL}, error);
        if (workload == NULL) {
            return NULL;
        }
        g_ptr_array_add(workloads, workload);
    }
    g_ptr_array_add(workloads, g_steal_pointer(&measured));
    return g_steal_pointer(&workloads);
}

static bool open_header(Output **header, char **workloads, GError **error) {
    if (header_path == NULL) {
        return true;
    }
    g_autofree char *whole = g_canonicalize_filename(header_path, NULL);
    g_autofree char *plan =
        measuring.output != NULL ? g_canonicalize_filename(measuring.output, NULL) : NULL;
    if (g_strcmp0(whole, plan) == 0) {
        return error_usage(error, "--header and --output both name %s", header_path);
    }
    char *inputs[] = {stored_plan, live_results, opening.rules};
    for (size_t i = 0; i < G_N_ELEMENTS(inputs); i++) {
        if (!output_spares(header_path, (char *[]){inputs[i], NULL}, error)) {
            return false;
        }
    }
    return output_spares(header_path, workloads, error) &&
           (*header = output_open(header_path, error)) != NULL;
}

static bool adopt_stored_plan(char **names, GError **error) {
    if (stored_plan == NULL) {
        return error_usage(error, "usage: heapduel advise %s", advise_command.usage);
    }
    if (*names != NULL || header_path == NULL || measuring.output != NULL) {
        return error_usage(error, "--plan needs --header, and takes no workload or --output");
    }
    g_autoptr(Output) header = NULL;
    g_autoptr(json_t) plan = NULL;
    return open_header(&header, names, error) &&
           (plan = json_file_read(stored_plan, error)) != NULL &&
           header_save(header, plan, stored_plan, error);
}

static int advise(char **names, GError **error) {
    if (stored_plan != NULL || *names == NULL) {
        return !adopt_stored_plan(names, error);
    }
    g_autoptr(Output) header = NULL;
    AdviceOptions options = {0};
    g_autofree char *live_base = NULL;
    g_autoptr(GPtrArray) allocators_offered = NULL;
    g_autoptr(Output) output = NULL;
    g_autoptr(GPtrArray) workloads = NULL;
    if (!read_aim(&options, error) || !read_min_gain(&options, error) ||
        !measuring_size("--memory-budget", memory_budget, &options.memory_budget, error) ||
        !measuring_options(&options.duel, DEFAULT_SECONDS, error) ||
        !measuring_load_model(&options.load_model, error) ||
        (allocators_offered = read_allocators(&live_base, error)) == NULL ||
        !opening_check(names, error) || !measuring_begin(&output, names, error) ||
        !open_header(&header, names, error) || (workloads = open_alike(names, error)) == NULL) {
        return ERROR_FAILED;
    }
    options.allocators = allocators_offered;
    options.live_base = live_base;
    g_autoptr(Advice) advice = advice_find(workloads, options, error);
    if (advice == NULL) {
        return ERROR_FAILED;
    }
    g_autoptr(json_t) plan = advice_json(advice);
    terminal_print_advice(plan);
    if (output != NULL &&
        !(output_write_json(output, plan, error) && output_commit(output, error))) {
        return ERROR_FAILED;
    }
    return header != NULL && !header_save(header, plan, "the plan", error);
}

const Command advise_command = {
    .name = "advise",
    .usage = "WORKLOAD...",
    .summary = "Recommend a measured strategy for each subsystem",
    .examples = "  heapduel advise game.hdt -o plan.json\n"
                "  heapduel advise town.hdt boss.hdt --aim frame --live live.json\n"
                "  heapduel advise game.hdt --memory-budget 512MiB\n"
                "  heapduel advise --plan plan.json --header advice.h\n",
    .options =
        (const GOptionEntry[]){
            {"output", 'o', 0, G_OPTION_ARG_FILENAME, &measuring.output, "Save the plan",
             "PLAN.json"},
            {"header", 0, 0, G_OPTION_ARG_FILENAME, &header_path,
             "Write a C header that adopts the plan", "FILE.h"},
            {"plan", 0, 0, G_OPTION_ARG_FILENAME, &stored_plan,
             "Write the header from this saved plan, and measure nothing", "PLAN.json"},
            {"aim", 0, 0, G_OPTION_ARG_FILENAME, &aim,
             "balanced (the default), speed, memory or frame", "AIM"},
            {"min-gain", 0, 0, G_OPTION_ARG_FILENAME, &min_gain,
             "The least gain worth a change (default: 1 of the run time, or 5 of the memory)",
             "PERCENT"},
            {"memory-budget", 0, 0, G_OPTION_ARG_FILENAME, &memory_budget,
             "Put all that can be in one zone, and say whether it fits", "SIZE"},
            {"live", 0, 0, G_OPTION_ARG_FILENAME, &live_results,
             "Take the base allocator from these results of 'heapduel try'", "R.json"},
            RULES_OPTION RACE_OPTIONS REPLAY_OPTIONS G_OPTION_ENTRY_NULL},
    .least_arguments = 0,
    .most_arguments = -1,
    .run = advise,
};
