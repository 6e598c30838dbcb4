#include "measure/regression.h"

#include "measure/statistics.h"
#include "support/json.h"

#include <math.h>
#include <string.h>

// A normal sample's median has a standard error of 0.93 interquartile ranges over the root of n.
static const double STANDARD_ERRORS = 2.5 * 0.93;
// For times too few to show their own.
static const double ASSUMED_SPREAD = 0.05;
// A larger rise of the floors is no drift of the machine, and excuses nothing more.
static const double MOST_DRIFT = 1.5;
// Resident memory comes in pages, and a few of them depend on where things are mapped.
static const double FOOTPRINT_SLACK = 64 << 10;
static const double RSS_SLACK = 512 << 10;

static bool is_ok(const json_t *row) {
    return row != NULL && strcmp(json_string_at(row, "status"), "ok") == 0;
}

static bool differ(const json_t *one, const json_t *other, const char *key) {
    one = json_object_get(one, key);
    other = json_object_get(other, key);
    if (json_is_number(one) && json_is_number(other)) {
        return json_number_value(one) != json_number_value(other);
    }
    return one != other && !json_equal(one, other);
}

static char *spell(const json_t *object, const char *key) {
    const json_t *value = json_object_get(object, key);
    return value != NULL ? json_dumps(value, JSON_ENCODE_ANY) : strdup("nothing");
}

// Names the first of `keys` in which two objects differ.
static char *difference(const char *what, const json_t *before, const json_t *after,
                        const char *const *keys) {
    for (; *keys != NULL; keys++) {
        if (differ(before, after, *keys)) {
            g_autofree char *was = spell(before, *keys);
            g_autofree char *is = spell(after, *keys);
            return g_strdup_printf("different %s (%s was %s and is %s)", what, *keys, was, is);
        }
    }
    return NULL;
}

static const json_t *workload_of(const json_t *results, const json_t *row) {
    size_t index;
    const json_t *workload;
    json_array_foreach(json_object_get(results, "workloads"), index, workload) {
        if (strcmp(json_string_at(workload, "name"), json_string_at(row, "workload")) == 0) {
            return workload;
        }
    }
    return NULL;
}

static char *obstacle_to_memory(const json_t *before, const json_t *after, const json_t *row) {
    char *why = difference("kinds of results", before, after, (const char *[]){"kind", NULL});
    return why != NULL ? why
                       : difference("workloads", workload_of(before, row), workload_of(after, row),
                                    (const char *[]){"trace_hash", "command", NULL});
}

static char *obstacle_to_time(const json_t *before, const json_t *after) {
    const json_t *was = json_object_get(before, "machine");
    const json_t *is = json_object_get(after, "machine");
    char *why = difference("machines", was, is,
                           (const char *[]){"processor", "architecture", "cores", "system",
                                            "kernel", "transparent_huge_pages", NULL});
    // What the kernel keeps for itself changes a little from one boot to the next.
    if (why == NULL &&
        fabs(json_number(is, "memory_bytes") / json_number(was, "memory_bytes") - 1) > 0.02) {
        why = difference("machines", was, is, (const char *[]){"memory_bytes", NULL});
    }
    return why;
}

static char *obstacle(const json_t *before, const json_t *after, const json_t *row,
                      bool memory_only) {
    char *why = obstacle_to_memory(before, after, row);
    if (why == NULL) {
        why = difference("settings", json_object_get(before, "settings"),
                         json_object_get(after, "settings"),
                         (const char *[]){"huge_pages", memory_only ? NULL : "paced", NULL});
    }
    g_autofree char *time = why == NULL && !memory_only ? obstacle_to_time(before, after) : NULL;
    return time != NULL ? g_strconcat(time, "; --memory-only leaves times out", NULL) : why;
}

// A backend that is listed twice is paired in order.
static GArray *pair_rows(const json_t *before, const json_t *after) {
    GArray *changes = g_array_new(FALSE, TRUE, sizeof(RowChange));
    size_t index;
    const json_t *row;
    json_array_foreach(json_object_get(before, "rows"), index, row) {
        g_array_append_vals(changes, &(RowChange){.before = row}, 1);
    }
    json_array_foreach(json_object_get(after, "rows"), index, row) {
        guint at = 0;
        for (; at < changes->len; at++) {
            const RowChange *change = &g_array_index(changes, RowChange, at);
            if (change->after == NULL && !differ(change->before, row, "backend") &&
                !differ(change->before, row, "workload")) {
                break;
            }
        }
        g_array_set_size(changes, MAX(changes->len, at + 1));
        g_array_index(changes, RowChange, at).after = row;
    }
    return changes;
}

// The median of after over before, among the rows of one workload.
static double usual_ratio(const GArray *changes, const json_t *row, const char *key) {
    g_autofree double *ratios = g_new(double, changes->len);
    size_t count = 0;
    for (guint i = 0; i < changes->len; i++) {
        const RowChange *other = &g_array_index(changes, RowChange, i);
        double was = json_number(other->before, key);
        double is = json_number(other->after, key);
        if (was > 0 && is > 0 && !differ(other->after, row, "workload")) {
            ratios[count++] = is / was;
        }
    }
    return count > 0 ? median(ratios, count) : 1;
}

// How much slower the machine was. Both controls must show it: floors are noisy, and the rows alone
// would excuse a slowdown of them all.
static double drift(const GArray *changes, const json_t *row) {
    double both = fmin(usual_ratio(changes, row, "floor_ns"), usual_ratio(changes, row, "time_ns"));
    return fmin(fmax(both, 1), MOST_DRIFT);
}

static double time_noise(const json_t *row) {
    size_t count = 0;
    g_autofree double *times = json_numbers(json_object_get(row, "times_ns"), &count);
    double spread = count >= 3 ? relative_spread(times, count) : ASSUMED_SPREAD;
    return STANDARD_ERRORS * spread / sqrt((double)MAX(count, 1));
}

// Other work only adds time, so a real slowdown shows in the fastest repetition too.
static double median_over_fastest(const json_t *row) {
    size_t count = 0;
    g_autofree double *times = json_numbers(json_object_get(row, "times_ns"), &count);
    return count > 0 ? median(times, count) / fmax(quantile(times, count, 0), 1) : 1;
}

static double rss_noise(const json_t *row) {
    return STANDARD_ERRORS * json_number(row, "peak_rss_spread") /
           sqrt(fmax(json_number(row, "repetitions"), 1));
}

static Change change_of(const RowChange *row, const char *key, double limit) {
    Change change = {json_number(row->before, key), json_number(row->after, key), limit, false};
    change.regressed = change.after > change.before * limit;
    return change;
}

static void judge_memory(RowChange *row, double threshold) {
    bool live = json_is_number(json_object_get(row->before, "peak_rss_bytes"));
    const char *key = live ? "peak_rss_bytes" : "peak_footprint_bytes";
    double slack = (live ? RSS_SLACK : FOOTPRINT_SLACK) / fmax(json_number(row->before, key), 1);
    double noise = fmax(slack, hypot(rss_noise(row->before), rss_noise(row->after)));
    row->memory = change_of(row, key, 1 + fmax(threshold, noise));
}

static void clear_change(void *change) {
    g_free(((RowChange *)change)->refusal);
}

GArray *regression_find(const json_t *before, const json_t *after, Thresholds thresholds) {
    GArray *changes = pair_rows(before, after);
    g_array_set_clear_func(changes, clear_change);
    for (guint i = 0; i < changes->len; i++) {
        RowChange *row = &g_array_index(changes, RowChange, i);
        if (!is_ok(row->before) || row->after == NULL) {
            continue;
        }
        row->refusal = obstacle(before, after, row->after, thresholds.memory_only);
        row->broke = row->refusal == NULL && !is_ok(row->after);
        if (row->refusal != NULL || row->broke) {
            continue;
        }
        judge_memory(row, thresholds.memory);
        if (!thresholds.memory_only) {
            double noise = hypot(time_noise(row->before), time_noise(row->after));
            double limit = fmax(1 + hypot(thresholds.time, noise),
                                (1 + thresholds.time / 2) * median_over_fastest(row->after));
            row->time = change_of(row, "time_ns", limit * drift(changes, row->after));
        }
    }
    return changes;
}
