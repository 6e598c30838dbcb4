#include "measure/results.h"

#include "measure/gbench.h"
#include "measure/machine.h"
#include "support/error.h"
#include "support/json.h"
#include "support/text.h"

#include <float.h>
#include <string.h>

// Interquartile range over median.
static const double NOISY_SPREAD = 0.10;

static const char *const status_names[] = {[OUTCOME_OK] = "ok",
                                           [OUTCOME_UNFIT] = "unfit",
                                           [OUTCOME_MISSING] = "missing",
                                           [OUTCOME_FAILED] = "failed"};

json_t *results_new(const char *kind, bool huge_pages) {
    return json_pack("{s:i, s:s, s:s, s:o, s:{s:b, s:f, s:f}, s:[], s:[], s:[]}", "format",
                     RESULTS_FORMAT, "kind", kind, "version", HEAPDUEL_VERSION, "machine",
                     machine_json(), "settings", "huge_pages", huge_pages, "confidence",
                     RACE_CONFIDENCE, "tie_margin", TIE_MARGIN, "warnings", "workloads", "rows");
}

json_t *comparison_json(Comparison comparison) {
    return json_pack("{s:f, s:f, s:f, s:s}", "ratio", comparison.ratio, "low", comparison.low,
                     "high", MIN(comparison.high, FLT_MAX), "verdict",
                     verdict_name(comparison.verdict));
}

json_t *results_add_row(json_t *results, const char *workload, const char *backend, Outcome outcome,
                        const char *reason, const Entrant *entrant) {
    json_t *row =
        json_pack("{s:o, s:o, s:s, s:n, s:n}", "workload", json_text(workload), "backend",
                  json_text(backend), "status", status_names[outcome], "time_ns", "vs_baseline");
    json_array_append_new(json_object_get(results, "rows"), row);
    if (outcome != OUTCOME_OK) {
        json_object_set_new(row, "reason", json_text(reason));
        return row;
    }
    const double *times = (const double *)entrant->times->data;
    json_t *list = json_array();
    for (guint i = 0; i < entrant->times->len; i++) {
        json_array_append_new(list, json_integer((json_int_t)times[i]));
    }
    json_set_number(row, "time_ns", entrant->median);
    json_object_set_new(row, "times_ns", list);
    json_set_count(row, "repetitions", entrant->times->len);
    json_set_number(row, "time_spread", relative_spread(times, entrant->times->len));
    if (entrant->compared) {
        json_object_set_new(row, "vs_baseline", comparison_json(entrant->versus_baseline));
    }
    return row;
}

void results_warn(json_t *results, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    json_array_append_new(json_object_get(results, "warnings"), json_text(message));
    notice("%s", message);
}

void results_check_noise(json_t *results, size_t first_row) {
    const json_t *rows = json_object_get(results, "rows");
    g_autoptr(GArray) spreads = g_array_new(FALSE, FALSE, sizeof(double));
    uint64_t runs = 0;
    uint64_t disturbed = 0;
    for (size_t i = first_row; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        if (json_count(row, "repetitions") > 0) {
            g_array_append_vals(spreads, &(double){json_number(row, "time_spread")}, 1);
            runs += json_count(row, "repetitions");
            disturbed += json_count(row, "disturbed_runs");
        }
    }
    double spread = spreads->len > 0 ? median((double *)spreads->data, spreads->len) : 0;
    const char *workload = json_string_at(json_array_get(rows, first_row), "workload");
    if (disturbed * 4 > runs) {
        results_warn(results,
                     "%s: other programs took the processor during %s of the runs, which inflates "
                     "the times; close them and run again",
                     workload, text_percent((double)disturbed / (double)runs).text);
    } else if (spread > NOISY_SPREAD) {
        results_warn(
            results,
            "%s: repetitions vary by %s, so close rows cannot be told apart; a shared "
            "machine or a changing clock speed does that, and a longer --time-budget helps",
            workload, text_percent(spread).text);
    }
}

int results_status(const json_t *results, bool named) {
    size_t index;
    const json_t *row;
    json_array_foreach(json_object_get(results, "rows"), index, row) {
        const char *status = json_string_at(row, "status");
        if (strcmp(status, "failed") == 0 || (named && strcmp(status, "missing") == 0)) {
            return ERROR_FAILED;
        }
    }
    return 0;
}

// Google Benchmark's tools match by name, so a backend that is listed twice needs a second one.
static char *benchmark_name(const json_t *row, GPtrArray *taken) {
    const char *workload = json_string_at(row, "workload");
    const char *backend = json_string_at(row, "backend");
    char *name = g_strdup_printf("%s/%s", workload, backend);
    for (int copy = 2; g_ptr_array_find_with_equal_func(taken, name, g_str_equal, NULL); copy++) {
        g_free(name);
        name = g_strdup_printf("%s/%s#%d", workload, backend, copy);
    }
    return name;
}

// The library is given numbers for names, since it does not escape all that a name may hold.
// Its processor time would be this process's, which only waits; the measured time stands for it.
static void finish_benchmarks(json_t *document, const GPtrArray *names) {
    json_object_del(json_object_get(document, "context"), "host_name");
    size_t index;
    json_t *run;
    json_array_foreach(json_object_get(document, "benchmarks"), index, run) {
        const char *name = names->pdata[json_count(run, "family_index")];
        for (const char *const *key = (const char *[]){"name", "run_name", NULL}; *key; key++) {
            const char *numbered = json_string_at(run, *key);
            json_object_set_new(run, *key,
                                json_sprintf("%s%s", name, numbered + strcspn(numbered, "/")));
        }
        json_object_set(run, "cpu_time", json_object_get(run, "real_time"));
    }
}

json_t *results_document(json_t *results) {
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) times = g_ptr_array_new_with_free_func(g_free);
    const json_t *rows = json_object_get(results, "rows");
    g_autofree size_t *counts = g_new0(size_t, json_array_size(rows) + 1);
    size_t index;
    const json_t *row;
    json_array_foreach(rows, index, row) {
        size_t count = 0;
        double *taken = json_numbers(json_object_get(row, "times_ns"), &count);
        if (count > 0) {
            counts[names->len] = count;
            g_ptr_array_add(times, taken);
            g_ptr_array_add(names, benchmark_name(row, names));
        }
    }
    g_autofree char *text = gbench_json(names->len, (const double *const *)times->pdata, counts);
    g_autoptr(GString) valid = g_string_new(text);
    g_string_replace(valid, ": NaN", ": 0", 0);
    g_string_replace(valid, ": -NaN", ": 0", 0);
    json_t *document = json_loads(valid->str, 0, NULL);
    finish_benchmarks(document, names);
    json_object_set(document, "heapduel", results);
    return document;
}

json_t *results_of_document(const json_t *document, const char *path, GError **error) {
    json_t *results = json_object_get(document, "heapduel");
    if (!json_file_check_format(results, RESULTS_FORMAT, path, "results", error)) {
        return NULL;
    }
    const json_t *rows = json_object_get(results, "rows");
    if (!json_is_array(rows)) {
        error_set(error, "%s: heapduel.rows is missing", path);
        return NULL;
    }
    size_t index;
    const json_t *row;
    json_array_foreach(rows, index, row) {
        const char *status = json_string_at(row, "status");
        if (!*json_string_at(row, "workload") || !*json_string_at(row, "backend") || !*status ||
            (strcmp(status, "ok") == 0 && json_number(row, "time_ns") <= 0)) {
            error_set(error,
                      "%s: heapduel.rows[%zu] lacks its workload, backend, status or time_ns", path,
                      index);
            return NULL;
        }
    }
    return results;
}

json_t *base_json(const Base *base, const char *library, const char *version) {
    json_t *settings = json_array();
    for (char **setting = base->settings; *setting != NULL; setting++) {
        json_array_append_new(settings, json_text(*setting));
    }
    return json_pack("{s:o, s:o, s:o, s:o}", "name", json_text(base->name), "library",
                     json_text(library), "version", json_text(version), "settings", settings);
}
