#include "report/model.h"

#include "measure/plan.h"
#include "measure/results.h"
#include "report/palette.h"
#include "support/error.h"

#include <math.h>
#include <string.h>

enum { MOST_MATCHUPS = 1000, MOST_ENTRIES = 128, MOST_PLOTTED_GAINS = 12, LONGEST_SLUG = 40 };

double quantity(const json_t *number) {
    double value = json_number_value(number);
    return json_is_number(number) && value >= 0 && value < 1e18 ? value : NAN;
}

const json_t *member_at(const json_t *object, const char *path) {
    for (const char *dot; (dot = strchr(path, '.')) != NULL; path = dot + 1) {
        object = json_object_getn(object, path, (size_t)(dot - path));
    }
    return json_object_get(object, path);
}

double amount_at(const json_t *object, const char *path) {
    const json_t *number = member_at(object, path);
    double value = json_number_value(number);
    return json_is_number(number) && fabs(value) < 1e18 ? value : NAN;
}

double quantity_at(const json_t *object, const char *path) {
    return quantity(member_at(object, path));
}

bool plan_keeps_malloc(const json_t *subsystem) {
    return g_ascii_strcasecmp(json_string_at(subsystem, "strategy"), "malloc") == 0;
}

const char *plan_strategy_measured(const json_t *subsystem) {
    return json_string_at(subsystem, plan_keeps_malloc(subsystem) ? "tried" : "strategy");
}

double entry_quantity(const Entry *entry, const char *path) {
    return entry->ok ? quantity_at(entry->row, path) : NAN;
}

const char *entry_verdict(const Entry *entry) {
    bool usable = entry_quantity(entry, "vs_baseline.ratio") > 1e-9;
    return usable ? json_string_at(json_object_get(entry->row, "vs_baseline"), "verdict") : "";
}

static void source_free(void *pointer) {
    ResultFile *source = pointer;
    json_decref(source->document);
    g_free(source->label);
    g_free(source);
}

static void matchup_free(void *pointer) {
    Matchup *matchup = pointer;
    g_free(matchup->title);
    g_free(matchup->slug);
    g_free(matchup->entries);
    g_free(matchup);
}

void report_free(Findings *report) {
    g_ptr_array_unref(report->matchups);
    g_ptr_array_unref(report->plans);
    g_ptr_array_unref(report->sources);
    g_free(report);
}

static Matchup *matchup_new(const ResultFile *source, const char *name) {
    Matchup *matchup = g_new0(Matchup, 1);
    matchup->source = source;
    matchup->name = name;
    matchup->live = strcmp(json_string_at(source->results, "kind"), "live") == 0;
    size_t index;
    const json_t *workload;
    json_array_foreach(json_object_get(source->results, "workloads"), index, workload) {
        if (strcmp(json_string_at(workload, "name"), name) == 0) {
            matchup->workload = workload;
        }
    }
    return matchup;
}

static bool add_matchups(Findings *report, const ResultFile *source, const char *path,
                         GError **error) {
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    size_t index;
    const json_t *row;
    json_array_foreach(json_object_get(source->results, "rows"), index, row) {
        const char *name = json_string_at(row, "workload");
        Matchup *matchup = g_hash_table_lookup(by_name, name);
        if (matchup == NULL) {
            matchup = matchup_new(source, name);
            g_hash_table_insert(by_name, (char *)name, matchup);
            g_ptr_array_add(report->matchups, matchup);
        }
        if (report->matchups->len > MOST_MATCHUPS || matchup->count == MOST_ENTRIES) {
            return error_set(error,
                             "%s: heapduel.rows[%zu]: a report takes at most %d workloads, of %d "
                             "backends each",
                             path, index, MOST_MATCHUPS, MOST_ENTRIES);
        }
        matchup->entries = g_renew(Entry, matchup->entries, matchup->count + 1);
        matchup->entries[matchup->count] =
            (Entry){.row = row,
                    .name = json_string_at(row, "backend"),
                    .ok = strcmp(json_string_at(row, "status"), "ok") == 0,
                    .is_baseline = matchup->count == 0};
        matchup->count++;
    }
    return true;
}

static bool add_plan(Findings *report, ResultFile *source, const char *path, GError **error) {
    g_autoptr(Plan) checked = plan_from_json(source->document, path, 0, error);
    if (checked == NULL) {
        return false;
    }
    source->results = json_object_get(source->document, "advice");
    const json_t *workloads = json_object_get(source->results, "workloads");
    Matchup *plan = g_new0(Matchup, 1);
    g_ptr_array_add(report->plans, plan);
    plan->is_plan = true;
    plan->source = source;
    plan->workload = json_array_get(workloads, json_array_size(workloads) - 1);
    plan->name = json_string_at(plan->workload, "name");
    plan->name = *plan->name != '\0' ? plan->name : source->label;
    plan->entries = g_new(Entry, MOST_PLOTTED_GAINS);
    size_t index;
    const json_t *row;
    json_array_foreach(json_object_get(source->document, "subsystems"), index, row) {
        if (plan->count < MOST_PLOTTED_GAINS && isfinite(amount_at(row, "gain.saved.ns"))) {
            plan->entries[plan->count++] = (Entry){.row = row,
                                                   .name = json_string_at(row, "name"),
                                                   .colour = palette_of_strategy(row),
                                                   .ok = true};
        }
    }
    return true;
}

static bool add_source(Findings *report, ResultFile *source, const char *path, GError **error) {
    if (json_object_get(source->document, "base") != NULL ||
        json_object_get(source->document, "subsystems") != NULL) {
        return add_plan(report, source, path, error);
    }
    source->results = results_of_document(source->document, path, error);
    return source->results != NULL && add_matchups(report, source, path, error);
}

static char *source_label(char **paths, char **path) {
    g_autofree char *name = g_path_get_basename(*path);
    for (char **other = paths; *other != NULL; other++) {
        g_autofree char *other_name = g_path_get_basename(*other);
        if (other != path && strcmp(name, other_name) == 0) {
            return g_utf8_make_valid(*path, -1);
        }
    }
    return g_utf8_make_valid(name, -1);
}

// "traces/town.hdt" is "town".
static char *short_name(const char *name) {
    char *file = g_path_get_basename(name);
    if (g_str_has_suffix(file, ".hdt") && file[0] != '.') {
        *strrchr(file, '.') = '\0';
    }
    return file;
}

static char *unique_slug(const char *name, GHashTable *taken) {
    g_autoptr(GString) stem = g_string_new(NULL);
    for (const char *at = name; *at != '\0' && stem->len < LONGEST_SLUG; at++) {
        if (g_ascii_isalnum(*at)) {
            g_string_append_c(stem, g_ascii_tolower(*at));
        } else if (stem->len > 0 && g_ascii_isalnum(at[1])) {
            g_string_append_c(stem, '-');
        }
    }
    if (stem->len == 0) {
        g_string_assign(stem, "workload");
    }
    char *slug = g_strdup(stem->str);
    for (int copy = 2; g_hash_table_contains(taken, slug); copy++) {
        g_free(slug);
        slug = g_strdup_printf("%s-%d", stem->str, copy);
    }
    g_hash_table_add(taken, slug);
    return slug;
}

static void name_matchups(GPtrArray *matchups) {
    g_autoptr(GHashTable) slugs = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) shorts = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < matchups->len; i++) {
        g_ptr_array_add(shorts, short_name(((Matchup *)matchups->pdata[i])->name));
    }
    for (guint i = 0; i < matchups->len; i++) {
        Matchup *matchup = matchups->pdata[i];
        const char *name = shorts->pdata[i];
        bool in_other_files = false;
        for (guint j = 0; j < matchups->len; j++) {
            const Matchup *other = matchups->pdata[j];
            if (j != i && strcmp(shorts->pdata[i], shorts->pdata[j]) == 0) {
                in_other_files |= other->source != matchup->source;
                name = strcmp(matchup->name, other->name) != 0 ? matchup->name : name;
            }
        }
        matchup->slug = unique_slug(shorts->pdata[i], slugs);
        matchup->title = in_other_files ? g_strdup_printf("%s in %s", name, matchup->source->label)
                                        : g_strdup(name);
    }
}

Findings *report_read(char **paths, GError **error) {
    g_autoptr(Findings) report = g_new0(Findings, 1);
    report->sources = g_ptr_array_new_with_free_func(source_free);
    report->matchups = g_ptr_array_new_with_free_func(matchup_free);
    report->plans = g_ptr_array_new_with_free_func(matchup_free);
    for (char **path = paths; *path != NULL; path++) {
        ResultFile *source = g_new0(ResultFile, 1);
        g_ptr_array_add(report->sources, source);
        source->label = source_label(paths, path);
        source->document = json_file_read(*path, error);
        if (source->document == NULL || !add_source(report, source, *path, error)) {
            return NULL;
        }
    }
    if (report->matchups->len + report->plans->len == 0) {
        error_set(error, "%s: heapduel.rows is empty, so there is nothing to report", paths[0]);
        return NULL;
    }
    name_matchups(report->matchups);
    name_matchups(report->plans);
    palette_assign(report);
    return g_steal_pointer(&report);
}
