#include "profile/workload.h"

#include "profile/bundled.h"
#include "profile/filter.h"
#include "profile/read_ahead.h"
#include "support/error.h"
#include "support/interrupt.h"
#include "support/json.h"
#include "support/progress.h"
#include "support/text.h"
#include "trace/input.h"

#include <inttypes.h>
#include <string.h>
#include <unistd.h>

// A file of that name comes first, so that a user's own trace is never taken for a bundled one.
static char *find_trace(const char *name, GError **error) {
    bool is_file = g_file_test(name, G_FILE_TEST_EXISTS) && !g_file_test(name, G_FILE_TEST_IS_DIR);
    if (is_file || strpbrk(name, "/.") != NULL) {
        return g_strdup(name);
    }
    g_autoptr(GPtrArray) list = bundled_list(error);
    if (list == NULL) {
        return NULL;
    }
    g_autofree const char **names = g_new0(const char *, list->len + 1);
    for (guint i = 0; i < list->len; i++) {
        const Bundled *bundled = list->pdata[i];
        if (g_ascii_strcasecmp(name, bundled->name) == 0) {
            return g_strdup(bundled->path);
        }
        names[i] = bundled->name;
    }
    g_autofree char *hint = text_suggestion(name, names);
    error_set(error, "%s is neither a file nor a bundled workload; %s", name, hint);
    return NULL;
}

bool workload_exists(const char *name, GError **error) {
    g_autofree char *path = find_trace(name, error);
    return path != NULL && (access(path, R_OK) == 0 || error_errno(error, "cannot read %s", path));
}

static bool add_to_survey(void *survey, const Event *events, size_t count) {
    survey_add(survey, events, count);
    return true;
}

static bool take_survey(Workload *workload, GError **error) {
    survey_clear(&workload->survey);
    survey_init(&workload->survey, catalog_site_count(workload->catalog));
    return workload_scan(workload, "reading", add_to_survey, &workload->survey, error);
}

// An exact name comes before one in another letter case.
static bool find_subsystem(const Workload *workload, const char *name, guint *number,
                           GError **error) {
    GPtrArray *names = workload->subsystems.names;
    if (g_ptr_array_find_with_equal_func(names, name, g_str_equal, number)) {
        return true;
    }
    g_autofree const char **words = g_new0(const char *, names->len + 1);
    for (*number = 0; *number < names->len; ++*number) {
        words[*number] = names->pdata[*number];
        if (g_ascii_strcasecmp(name, words[*number]) == 0) {
            return true;
        }
    }
    g_autofree char *hint = text_suggestion(name, words);
    g_autofree char *shown = text_printable(hint);
    return error_usage(error, "%s has no subsystem '%s'; %s", workload->name, name, shown);
}

// Leaves out the ignored sites and, unless `only` is G_MAXUINT, those of other subsystems.
static bool narrow(Workload *workload, guint only, GError **error) {
    Subsystems *subsystems = &workload->subsystems;
    uint32_t count = catalog_site_count(workload->catalog);
    g_autofree bool *left_out = g_new0(bool, count);
    bool any = false;
    for (uint32_t site = 0; site < count; site++) {
        left_out[site] =
            subsystems->ignored[site] || (only != G_MAXUINT && subsystems->of_site[site] != only);
        any |= left_out[site] && workload->survey.sites[site].requests > 0;
    }
    if (!any) {
        return true;
    }
    workload->left_out = g_steal_pointer(&left_out);
    if (!take_survey(workload, error)) {
        return false;
    }
    subsystems_drop_unused(subsystems, workload->catalog, &workload->survey);
    return true;
}

static bool divide(Workload *workload, WorkloadOptions options, GError **error) {
    workload->start = options.rules != NULL ? options.rules->start : (Start){0};
    if (!take_survey(workload, error)) {
        return false;
    }
    if (options.rules != NULL && workload->start.unit != START_AT_ONCE &&
        workload->survey.events == 0) {
        const uint64_t *count = workload->survey.count;
        return input_error(error, options.rules->source, workload->start.line,
                           "this leaves nothing of %s, which has %" PRIu64 " levels and %" PRIu64
                           " frames and lasts %.1f seconds",
                           workload->name, count[EVENT_LEVEL], count[EVENT_FRAME],
                           (double)workload->header->run_time_us / 1e6);
    }
    subsystems_assign(&workload->subsystems, workload->catalog, &workload->survey, options.rules);
    guint only = G_MAXUINT;
    return (options.only_subsystem == NULL ||
            find_subsystem(workload, options.only_subsystem, &only, error)) &&
           narrow(workload, only, error);
}

Workload *workload_open(const char *name, const WorkloadOptions *options, GError **error) {
    g_autofree char *path = find_trace(name, error);
    TraceReader *reader = path != NULL ? trace_reader_open(path, error) : NULL;
    if (reader == NULL) {
        return NULL;
    }
    g_autoptr(Workload) workload = g_new0(Workload, 1);
    workload->name = g_strdup(name);
    workload->reader = reader;
    workload->header = trace_reader_header(reader);
    workload->catalog = trace_reader_catalog(reader);
    if (!divide(workload, options != NULL ? *options : (WorkloadOptions){0}, error)) {
        return NULL;
    }
    if (workload->header->incomplete != NULL) {
        notice("%s is incomplete: %s", name, workload->header->incomplete);
    }
    return g_steal_pointer(&workload);
}

void workload_close(Workload *workload) {
    subsystems_clear(&workload->subsystems);
    survey_clear(&workload->survey);
    trace_reader_close(workload->reader);
    g_free(workload->left_out);
    g_free(workload->name);
    g_free(workload);
}

bool workload_scan(Workload *workload, const char *doing, EventSink sink, void *context,
                   GError **error) {
    g_autofree char *label = g_strdup_printf("%s %s", doing, workload->name);
    double length = (double)trace_reader_length(workload->reader);
    double done = 0;
    Event *events;
    GError *failure = NULL;
    g_autoptr(Filter) filter = filter_new(workload->start, workload->left_out);
    g_autoptr(ReadAhead) ahead = read_ahead_new(workload->reader, error);
    if (ahead == NULL) {
        return false;
    }
    for (size_t count; (count = read_ahead_next(ahead, &events, &failure)) > 0;) {
        if (interrupted()) {
            return error_set(error, "interrupted");
        }
        size_t kept = filter != NULL ? filter_apply(filter, events, count) : count;
        if (kept > 0 && !sink(context, events, kept)) {
            break;
        }
        done += (double)count;
        progress_show(label, done / length);
    }
    progress_clear();
    if (failure != NULL) {
        g_propagate_error(error, failure);
    }
    return failure == NULL;
}

const char *workload_kind(const TraceHeader *header) {
    if (header->origin == ORIGIN_RECORDED) {
        return g_strcmp0(header->program, "heapduel-model") == 0 ? "model" : "recording";
    }
    return header->origin == ORIGIN_TABLE ? "table" : "imported";
}

json_t *workload_json(const Workload *workload) {
    const Survey *survey = &workload->survey;
    g_autofree char *hash = g_strdup_printf("%016" PRIx64, trace_reader_hash(workload->reader));
    json_t *json =
        json_pack("{s:o, s:s, s:o, s:s, s:b, s:s*}", "name", json_text(workload->name), "kind",
                  workload_kind(workload->header), "program", json_text(workload->header->program),
                  "trace_hash", hash, "complete", workload->header->incomplete == NULL,
                  "incomplete_because", workload->header->incomplete);
    json_object_set_new(json, "strings_inferred", json_boolean(workload->header->strings_inferred));
    json_set_count(json, "events", survey->events);
    json_set_count(json, "allocs", survey->count[EVENT_ALLOC]);
    json_set_count(json, "reallocs", survey->count[EVENT_REALLOC]);
    json_set_count(json, "frees", survey->count[EVENT_FREE]);
    json_set_count(json, "strings", survey->count[EVENT_STRING]);
    json_set_count(json, "resources", survey->count[EVENT_RESOURCE]);
    json_set_count(json, "threads", survey->thread_count);
    json_set_count(json, "frames", survey->count[EVENT_FRAME]);
    json_set_count(json, "levels", survey->count[EVENT_LEVEL]);
    json_set_count(json, "peak_live_bytes", survey->peak_live_bytes);
    json_set_count(json, "end_live_bytes", survey->live_bytes);
    json_set_count(json, "run_time_ns", workload->header->run_time_us * 1000);
    return json;
}
