#include "profile/profile.h"

#include "support/json.h"

typedef struct {
    const char *name;
    uint64_t allocs;
    uint64_t live_bytes;
    uint64_t peak_live_bytes;
} Usage;

typedef struct {
    const uint32_t *subsystem_of_site;
    Usage *usage;
} Profiler;

static bool add_events(void *context, const Event *events, size_t count) {
    Profiler *profiler = context;
    for (const Event *event = events; event < events + count; event++) {
        if (!event_is_mark(event)) {
            Usage *usage = &profiler->usage[profiler->subsystem_of_site[event->site]];
            usage->allocs += event->op == EVENT_ALLOC;
            usage->live_bytes += event_live_change(event);
            usage->peak_live_bytes = MAX(usage->peak_live_bytes, usage->live_bytes);
        }
    }
    return true;
}

static int busiest_first(const void *left, const void *right) {
    uint64_t a = ((const Usage *)left)->allocs;
    uint64_t b = ((const Usage *)right)->allocs;
    return (a < b) - (a > b);
}

json_t *profile_json(Workload *workload, GError **error) {
    const GPtrArray *names = workload->subsystems.names;
    g_autofree Usage *usage = g_new0(Usage, names->len + 1);
    for (guint i = 0; i < names->len; i++) {
        usage[i].name = names->pdata[i];
    }
    Profiler profiler = {workload->subsystems.of_site, usage};
    if (!workload_scan(workload, "profiling", add_events, &profiler, error)) {
        return NULL;
    }
    qsort(usage, names->len, sizeof *usage, busiest_first);
    json_t *list = json_array();
    for (guint i = 0; i < names->len; i++) {
        json_t *json = json_pack("{s:s}", "name", usage[i].name);
        json_set_count(json, "allocs", usage[i].allocs);
        json_set_count(json, "peak_live_bytes", usage[i].peak_live_bytes);
        json_array_append_new(list, json);
    }
    return list;
}
