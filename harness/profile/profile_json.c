#include "profile/profile.h"

#include "support/json.h"
#include "trace/text/words.h"

enum { LISTED_SIZES = 5, LISTED_CALLERS = 5 };

static json_t *sizes_json(const SubsystemProfile *subsystem) {
    json_t *list = json_array();
    for (int i = 0; i < LISTED_SIZES && subsystem->common_sizes[i].count > 0; i++) {
        json_array_append_new(list, json_pack("{s:I, s:I}", "size",
                                              (json_int_t)subsystem->common_sizes[i].size, "count",
                                              (json_int_t)subsystem->common_sizes[i].count));
    }
    return list;
}

static json_t *octaves_json(const SubsystemProfile *subsystem) {
    json_t *list = json_array();
    for (int i = 0; i < SIZE_OCTAVES; i++) {
        if (subsystem->octaves[i] > 0) {
            json_array_append_new(list, json_pack("{s:I, s:I}", "up_to", (json_int_t)1 << i,
                                                  "count", (json_int_t)subsystem->octaves[i]));
        }
    }
    return list;
}

static void add_habits(json_t *json, const Habits *habits) {
    static const char *const span_names[] = {"within_frame", "within_level", "to_the_end", "other"};
    json_set_count(json, "requests", habits_requests(habits));
    json_set_count(json, "allocs", habits->count[EVENT_ALLOC]);
    json_set_count(json, "reallocs", habits->count[EVENT_REALLOC]);
    json_set_count(json, "frees", habits->count[EVENT_FREE]);
    json_set_count(json, "strings", habits->count[EVENT_STRING]);
    json_set_count(json, "resources", habits->count[EVENT_RESOURCE]);
    json_set_count(json, "bytes", habits->bytes);
    json_t *spans = json_object();
    for (int span = 0; span < SPAN_COUNT; span++) {
        json_set_count(spans, span_names[span], habits->spans[span]);
    }
    json_object_set_new(json, "lifetimes", spans);
    json_set_number(json, "stack_like_share",
                    (double)habits->stack_like_frees / (double)habits->count[EVENT_FREE]);
    json_set_count(json, "cross_thread_frees", habits->cross_thread_frees);
    json_set_count(json, "repeated_strings", habits->repeated_strings);
    json_set_count(json, "repeated_string_bytes", habits->repeated_string_bytes);
    json_set_count(json, "repeated_resources", habits->repeated_resources);
    json_set_count(json, "never_freed", habits->never_freed);
    json_set_count(json, "never_freed_bytes", habits->never_freed_bytes);
}

static json_t *subsystem_json(const Profile *profile, uint32_t index) {
    const Workload *workload = profile->workload;
    const SubsystemProfile *subsystem = &profile->subsystems[index];
    json_t *json = json_pack(
        "{s:o, s:s?}", "name", json_text(workload->subsystems.names->pdata[index]),
        "declared_lifetime",
        subsystem->declared != LIFETIME_UNDECLARED ? lifetime_words[subsystem->declared] : NULL);
    add_habits(json, &subsystem->habits);
    json_set_count(json, "peak_live_bytes", subsystem->peak_live_bytes);
    json_set_number(json, "requests_per_frame",
                    (double)habits_requests(&subsystem->habits) /
                        (double)workload->survey.count[EVENT_FRAME]);
    json_set_count(json, "most_requests_per_frame", subsystem->most_requests_a_frame);
    json_object_set_new(json, "common_sizes", sizes_json(subsystem));
    json_object_set_new(json, "sizes", octaves_json(subsystem));
    json_object_set_new(json, "top_sites", json_array());
    return json;
}

static int busier_caller_first(const void *a, const void *b) {
    return habits_busier_first(&((const Caller *)a)->habits, &((const Caller *)b)->habits);
}

static int busier_subsystem_first(const void *a, const void *b, void *subsystems) {
    const SubsystemProfile *all = subsystems;
    return habits_busier_first(&all[*(const uint32_t *)a].habits,
                               &all[*(const uint32_t *)b].habits);
}

json_t *profile_json(const Profile *profile) {
    const Subsystems *subsystems = &profile->workload->subsystems;
    g_autoptr(json_t) numbered = json_array();
    g_autoptr(GArray) order = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    for (uint32_t i = 0; i < subsystems->names->len; i++) {
        json_array_append_new(numbered, subsystem_json(profile, i));
        if (habits_requests(&profile->subsystems[i].habits) > 0) {
            g_array_append_val(order, i);
        }
    }
    g_autoptr(GArray) callers = g_array_copy(profile->callers);
    g_array_sort(callers, busier_caller_first);
    for (guint i = 0; i < callers->len; i++) {
        const Caller *caller = &g_array_index(callers, Caller, i);
        json_t *top = json_object_get(json_array_get(numbered, caller->subsystem), "top_sites");
        if (json_array_size(top) < LISTED_CALLERS) {
            json_array_append_new(
                top, json_pack("{s:o, s:I, s:I}", "name",
                               json_text(subsystems->origins->pdata[caller->origin]), "requests",
                               (json_int_t)habits_requests(&caller->habits), "bytes",
                               (json_int_t)caller->habits.bytes));
        }
    }
    g_array_sort_with_data(order, busier_subsystem_first, profile->subsystems);
    json_t *list = json_array();
    for (guint i = 0; i < order->len; i++) {
        json_array_append(list, json_array_get(numbered, g_array_index(order, uint32_t, i)));
    }
    return list;
}
