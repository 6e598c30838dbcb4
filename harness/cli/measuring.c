#include "cli/measuring.h"

#include "measure/duel_json.h"
#include "measure/results.h"
#include "profile/profile.h"
#include "report/terminal.h"
#include "support/error.h"
#include "support/interrupt.h"
#include "support/json.h"
#include "support/text.h"

#include <math.h>

#define NOT_GIVEN G_MININT

MeasuringOptions measuring = {
    .repetitions = NOT_GIVEN, .time_budget = NOT_GIVEN, .load_seek = NOT_GIVEN};

bool measuring_size(const char *option, const char *text, uint64_t *bytes, GError **error) {
    return text == NULL || (text_parse_bytes(text, bytes) && *bytes <= TRACE_MAX_BLOCK_SIZE) ||
           error_usage(error, "%s: '%s' is not a size such as 64MiB, of at most 1TiB", option,
                       text);
}

bool measuring_load_model(LoadModel *model, GError **error) {
    *model = DEFAULT_LOAD_MODEL;
    uint64_t rate = (uint64_t)model->bytes_a_second;
    if (!measuring_size("--load-rate", measuring.load_rate, &rate, error)) {
        return false;
    }
    model->bytes_a_second = (double)rate;
    model->seek_seconds =
        measuring.load_seek != NOT_GIVEN ? measuring.load_seek / 1000 : model->seek_seconds;
    return (rate > 0 && model->seek_seconds >= 0 && isfinite(model->seek_seconds)) ||
           error_usage(error, "--load-rate must be above 0, and --load-seek 0 or more");
}

bool measuring_options(DuelOptions *options, double default_seconds, GError **error) {
    bool counted = measuring.repetitions != NOT_GIVEN;
    *options = (DuelOptions){
        .limits = {counted ? measuring.repetitions : 0,
                   measuring.time_budget != NOT_GIVEN ? measuring.time_budget : default_seconds,
                   measuring.time_budget == NOT_GIVEN},
        .huge_pages = measuring.huge_pages,
        .paced = measuring.paced,
        .verify = measuring.verify,
    };
    if (counted && (measuring.repetitions < 1 || measuring.repetitions > RACE_MAX_REPETITIONS)) {
        return error_usage(error, "--repetitions is from 1 to %d", RACE_MAX_REPETITIONS);
    }
    if (!(options->limits.budget_seconds > 0)) {
        return error_usage(error, "--time-budget is a number of seconds above 0");
    }
    return measuring_load_model(&(LoadModel){0}, error) &&
           measuring_size("--memory-cap", measuring.memory_cap, &options->memory_cap, error);
}

GPtrArray *measuring_contenders(const char *otherwise, bool with_strategies, GError **error) {
    uint64_t budget = DEFAULT_CACHE_BUDGET;
    if (!measuring_size("--cache-budget", measuring.cache_budget, &budget, error)) {
        return NULL;
    }
    const char *list = measuring.backends != NULL ? measuring.backends : otherwise;
    return contender_parse_list(list, with_strategies, budget, error);
}

bool measuring_begin(Output **output, char **inputs, GError **error) {
    interrupt_catch();
    *output = NULL;
    return measuring.output == NULL || (output_spares(measuring.output, inputs, error) &&
                                        (*output = output_open(measuring.output, error)) != NULL);
}

static bool save(Output *output, json_t *results, bool whole, GError **error) {
    g_autofree char *path = g_strdup(measuring.output);
    if (!whole && g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
        g_free(path);
        path = g_strconcat(measuring.output, ".partial", NULL);
        output_rename(output, path);
    }
    json_object_set_new(results, "complete", json_boolean(whole));
    g_autoptr(json_t) document = results_document(results);
    if (!output_write_json(output, document, error) || !output_commit(output, error)) {
        return false;
    }
    if (!whole) {
        notice("the rows finished so far are in %s", path);
    }
    return true;
}

int measuring_end(Output *output, json_t *results, GError **error) {
    bool whole = *error == NULL && !interrupted();
    if (output != NULL && json_array_size(json_object_get(results, "rows")) > 0) {
        save(output, results, whole, *error == NULL ? error : NULL);
    }
    return results_status(results, measuring.backends != NULL);
}

static bool add_miss_curve(const Duel *duel, json_t *entry, GError **error) {
    for (guint i = 0; i < duel->rows->len; i++) {
        const UnitSpec *unit = &((const Row *)duel->rows->pdata[i])->contender->unit;
        if (unit->strategy != STRATEGY_LRU || duel->workload->survey.count[EVENT_RESOURCE] == 0) {
            continue;
        }
        CacheScope scope = {.one_budget = unit->parameters[LRU_BUDGET]};
        CacheStudy study;
        LoadModel model;
        if (!measuring_load_model(&model, error) ||
            !cache_study(duel->workload, scope, &study, error)) {
            return false;
        }
        json_object_set_new(entry, "cache", cache_study_json(&study, model));
        terminal_print_cache(json_object_get(entry, "cache"), scope.one_budget);
        break;
    }
    return true;
}

bool measuring_duel(Workload *workload, GPtrArray *contenders, DuelOptions options, json_t *results,
                    GError **error) {
    if (workload->survey.events == 0) {
        return error_set(error, "%s has no events to replay", workload->name);
    }
    options.layout = true;
    g_autoptr(Profile) profile = profile_new(workload, error);
    g_autoptr(Duel) duel = profile != NULL ? duel_run(workload, contenders, options, error) : NULL;
    if (duel == NULL) {
        return false;
    }
    size_t first_row = json_array_size(json_object_get(results, "rows"));
    json_t *entry = duel_add_to_results(duel, results);
    json_object_set_new(entry, "subsystems", profile_json(profile));
    terminal_print_duel(results, entry, first_row);
    bool added = add_miss_curve(duel, entry, error);
    fflush(stdout);
    return added;
}
