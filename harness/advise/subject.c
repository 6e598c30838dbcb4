#include "advise/subject.h"

#include "advise/threads.h"

static void origin_free(void *item) {
    g_free(((Origin *)item)->name);
    g_free(item);
}

static void candidate_free(void *item) {
    Candidate *candidate = item;
    g_ptr_array_unref(candidate->except);
    g_free(candidate->why);
    g_free(candidate->why_except);
    g_free(candidate);
}

static void subject_free(void *item) {
    Subject *subject = item;
    g_ptr_array_unref(subject->candidates);
    g_ptr_array_unref(subject->origins);
    g_free(subject->objection);
    g_free(subject->name);
    g_free(subject);
}

typedef struct {
    GPtrArray *subjects;
    GHashTable *by_name;
    GHashTable *origins; // by subject and name
} Gathering;

static Subject *find_subject(Gathering *gathering, const char *name) {
    Subject *subject = g_hash_table_lookup(gathering->by_name, name);
    if (subject == NULL) {
        subject = g_new0(Subject, 1);
        subject->name = g_strdup(name);
        subject->origins = g_ptr_array_new_with_free_func(origin_free);
        subject->candidates = g_ptr_array_new_with_free_func(candidate_free);
        g_hash_table_insert(gathering->by_name, subject->name, subject);
        g_ptr_array_add(gathering->subjects, subject);
    }
    return subject;
}

static Origin *find_origin(Gathering *gathering, Subject *subject, const char *name) {
    g_autofree char *key = g_strdup_printf("%p %s", (void *)subject, name);
    Origin *origin = g_hash_table_lookup(gathering->origins, key);
    if (origin == NULL) {
        origin = g_new0(Origin, 1);
        origin->name = g_strdup(name);
        g_hash_table_insert(gathering->origins, g_steal_pointer(&key), origin);
        g_ptr_array_add(subject->origins, origin);
    }
    return origin;
}

static void add_profile(Gathering *gathering, const Profile *profile) {
    const Subsystems *subsystems = &profile->workload->subsystems;
    for (guint i = 0; i < subsystems->names->len; i++) {
        SubsystemProfile *merged = &find_subject(gathering, subsystems->names->pdata[i])->profile;
        const SubsystemProfile *own = &profile->subsystems[i];
        Habits sum = merged->habits;
        habits_add(&sum, &own->habits);
        if (habits_requests(&own->habits) > habits_requests(&merged->habits)) {
            *merged = *own;
        }
        merged->habits = sum;
    }
    for (guint i = 0; i < profile->callers->len; i++) {
        const Caller *caller = &g_array_index(profile->callers, Caller, i);
        Subject *subject = find_subject(gathering, subsystems->names->pdata[caller->subsystem]);
        Origin *origin =
            find_origin(gathering, subject, subsystems->origins->pdata[caller->origin]);
        habits_add(&origin->habits, &caller->habits);
    }
}

static bool add_threads(Gathering *gathering, Workload *workload, GError **error) {
    const Subsystems *subsystems = &workload->subsystems;
    ThreadHabits threads;
    bool studied = threads_study(workload, &threads, error);
    for (guint i = 0; i < subsystems->names->len; i++) {
        find_subject(gathering, subsystems->names->pdata[i])->beside_main |= threads.beside_main[i];
    }
    for (uint32_t site = 0; site < catalog_site_count(workload->catalog); site++) {
        if (threads.stray_sites[site]) {
            Subject *subject =
                find_subject(gathering, subsystems->names->pdata[subsystems->of_site[site]]);
            find_origin(gathering, subject,
                        subsystems->origins->pdata[subsystems->origin_of_site[site]])
                ->strays = true;
        }
    }
    g_free(threads.stray_sites);
    g_free(threads.beside_main);
    return studied;
}

static int busier_origin_first(const void *a, const void *b) {
    return habits_busier_first(&(*(Origin *const *)a)->habits, &(*(Origin *const *)b)->habits);
}

static int busier_subject_first(const void *a, const void *b) {
    return habits_busier_first(&(*(Subject *const *)a)->profile.habits,
                               &(*(Subject *const *)b)->profile.habits);
}

GPtrArray *subjects_gather(const Evidence *evidence, GError **error) {
    g_autoptr(GPtrArray) subjects = g_ptr_array_new_with_free_func(subject_free);
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) origins = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < evidence->workloads->len; i++) {
        g_autoptr(Profile) profile = profile_new(evidence->workloads->pdata[i], error);
        Gathering gathering = {subjects, by_name, origins};
        if (profile == NULL || !add_threads(&gathering, evidence->workloads->pdata[i], error)) {
            return NULL;
        }
        add_profile(&gathering, profile);
    }
    g_ptr_array_sort(subjects, busier_subject_first);
    for (guint i = 0; i < subjects->len; i++) {
        g_ptr_array_sort(((Subject *)subjects->pdata[i])->origins, busier_origin_first);
    }
    return g_steal_pointer(&subjects);
}

void subject_object(Subject *subject, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (subject->objection == NULL) {
        subject->objection = g_strdup_vprintf(format, arguments);
    }
    va_end(arguments);
}

void subject_withdraw(Subject *subject, const char *why) {
    subject->choice = NULL;
    g_free(subject->objection);
    subject->objection = g_strdup(why);
}

Candidate *subject_add_candidate(Subject *subject, StrategyId strategy, Lifetime lifetime) {
    Candidate *candidate = g_new0(Candidate, 1);
    candidate->unit.strategy = strategy;
    candidate->lifetime = lifetime;
    candidate->except = g_ptr_array_new();
    g_ptr_array_add(subject->candidates, candidate);
    return candidate;
}

void subject_add_to_plan(const Subject *subject, const Candidate *candidate, Plan *plan) {
    PlanEntry *entry = plan_add(plan, subject->name);
    if (candidate != NULL) {
        entry->on_malloc = false;
        entry->unit = candidate->unit;
        entry->lifetime = candidate->lifetime;
        g_ptr_array_extend(entry->except, candidate->except, (GCopyFunc)(void (*)(void))g_strdup,
                           NULL);
    }
}

Evidence evidence_weigh(GPtrArray *workloads) {
    Evidence evidence = {.workloads = workloads, .measured = workloads->pdata[workloads->len - 1]};
    evidence.early_events = workloads->len == 1 ? evidence.measured->survey.events / 2 : 0;
    for (guint i = 0; i < workloads->len; i++) {
        const Survey *survey = &((Workload *)workloads->pdata[i])->survey;
        evidence.has_frames |= survey->count[EVENT_FRAME] > 0;
        evidence.has_levels |= survey->count[EVENT_LEVEL] > 0;
        evidence.changes_level |= survey->count[EVENT_LEVEL] > 1;
    }
    return evidence;
}
