#include "advise/advice.h"

#include "advise/candidates.h"
#include "advise/combine.h"
#include "advise/sizing.h"
#include "advise/trial.h"
#include "support/error.h"
#include "support/progress.h"

// Each candidate costs two compilations, a memory pass and ten replays of the whole recording, so a
// long one gets only as many as replay this many events between them.
#define CANDIDATE_EVENTS UINT64_C(300000000)
enum { FEWEST_MEASURED = 4, MOST_MEASURED = 48 };

// A later candidate displaces a better-fitting one, that takes nearly all the subsystem, only for
// speed.
static const double NEARLY_ALL = 0.9;
static const double WIDE_LEAD = 0.8;
static const double LEAST_WEIGHT = 0.001;
// Any change shifts a heap's layout, and its footprint by chance. So a subsystem is credited with
// at most this many times its own live bytes.
static const double MOST_CREDIT = 4;

static Plan *empty_plan(const Advice *advice, const char *base) {
    return plan_new(base, advice->evidence.measured->subsystems.rules_text);
}

Plan *advice_plan(const Advice *advice, const char *base) {
    Plan *plan = empty_plan(advice, base);
    for (guint i = 0; i < advice->subjects->len; i++) {
        subject_add_to_plan(subject_at(advice, i), subject_at(advice, i)->choice, plan);
    }
    return plan;
}

static bool is_better_base(const Gain *gain, const Gain *best, Aim aim) {
    if (aim == AIM_MEMORY) {
        return gain->saved_bytes > best->saved_bytes + TIE_MARGIN * gain->baseline_bytes;
    }
    // Strategies measured against a slow base would look better than they are, so a wide lead
    // counts even where the rounds are too few to prove it.
    bool leads = gain->time.high < 1 || gain->time.ratio < WIDE_LEAD;
    return leads && gain->time.ratio < best->time.ratio;
}

static bool choose_base(Advice *advice, GError **error) {
    const GPtrArray *offered = advice->options.allocators;
    g_auto(Trial) trial = trial_new(advice);
    for (guint i = 0; i < offered->len; i++) {
        trial_add_allocator(&trial, ((Contender *)offered->pdata[i])->name);
    }
    if (!trial_run(&trial, error)) {
        return false;
    }
    const char *live = advice->options.live_base;
    advice->current = ((Contender *)offered->pdata[0])->name;
    for (guint i = 0; i < offered->len; i++) {
        char *name = ((Contender *)offered->pdata[i])->name;
        Gain gain;
        if (!trial_gain(&trial, i, 0, &gain)) {
            notice("%s is left out: %s", name, trial_row(&trial, i)->reason);
            continue;
        }
        if (i == 0 || (live != NULL ? g_str_equal(name, live)
                                    : is_better_base(&gain, &advice->swap, advice->standard.aim))) {
            advice->best = advice->base = name;
            advice->swap = gain;
        }
    }
    return true;
}

// How much of the recording a subsystem is, in time or in memory.
static double weight(const Subject *subject, const Workload *workload) {
    const Habits *habits = &subject->profile.habits;
    return MAX((double)habits_requests(habits) * 2 / (double)workload->survey.events,
               (double)subject->profile.peak_live_bytes /
                   (double)(workload->survey.peak_live_bytes + 1) / 2) +
           (habits->count[EVENT_RESOURCE] > 0);
}

typedef struct {
    const Subject *subject;
    Candidate *candidate;
    double promise;
} Entry;

static int most_promising_first(const void *a, const void *b) {
    return (((const Entry *)a)->promise < ((const Entry *)b)->promise) -
           (((const Entry *)a)->promise > ((const Entry *)b)->promise);
}

static GArray *pick_entries(const Advice *advice) {
    const Workload *workload = advice->evidence.measured;
    GArray *entries = g_array_new(FALSE, FALSE, sizeof(Entry));
    for (guint i = 0; i < advice->subjects->len; i++) {
        const Subject *subject = subject_at(advice, i);
        bool worth_trying = weight(subject, workload) >= LEAST_WEIGHT &&
                            g_ptr_array_find_with_equal_func(workload->subsystems.names,
                                                             subject->name, g_str_equal, NULL);
        for (guint j = 0; worth_trying && j < subject->candidates->len; j++) {
            Entry entry = {subject, subject->candidates->pdata[j],
                           weight(subject, workload) / (j + 1)};
            g_array_append_val(entries, entry);
        }
    }
    g_array_sort(entries, most_promising_first);
    uint64_t most =
        CLAMP(CANDIDATE_EVENTS / workload->survey.events, FEWEST_MEASURED, MOST_MEASURED);
    return g_array_set_size(entries, MIN(entries->len, (guint)most));
}

static bool measure_candidates(Advice *advice, GError **error) {
    g_autoptr(GArray) entries = pick_entries(advice);
    g_auto(Trial) trial = trial_new(advice);
    trial_add_allocator(&trial, advice->base);
    for (guint i = 0; i < entries->len; i++) {
        const Entry *entry = &g_array_index(entries, Entry, i);
        Plan *plan = empty_plan(advice, advice->base);
        subject_add_to_plan(entry->subject, entry->candidate, plan);
        trial_add_plan(&trial, plan);
    }
    if (entries->len > 0 && !trial_run(&trial, error)) {
        return false;
    }
    for (guint i = 0; i < entries->len; i++) {
        const Entry *entry = &g_array_index(entries, Entry, i);
        Candidate *candidate = entry->candidate;
        candidate->measured = trial_gain(&trial, i + 1, 0, &candidate->gain);
        candidate->gain.modelled_ns = candidate->modelled_ns;
        if (entry->subject->profile.habits.count[EVENT_STRING] == 0) { // empty ones have no bytes
            candidate->gain.saved_bytes =
                MIN(candidate->gain.saved_bytes,
                    MOST_CREDIT * (double)entry->subject->profile.peak_live_bytes);
        }
        if (!candidate->measured) {
            subject_object((Subject *)entry->subject, "As %s it %s.",
                           strategies[candidate->unit.strategy]->name,
                           trial_row(&trial, i + 1)->reason);
        }
    }
    return true;
}

static void choose(Subject *subject, const Advice *advice) {
    const Standard *standard = &advice->standard;
    for (guint i = 0; i < subject->candidates->len; i++) {
        const Candidate *candidate = subject->candidates->pdata[i];
        const Candidate *chosen = subject->choice;
        // Under a budget, a place in the zone is the gain.
        if (advice->options.memory_budget != 0 && candidate_bumps(candidate) &&
            (chosen == NULL || !candidate_trades(chosen))) {
            subject->choice = candidate;
            return;
        }
        if (!candidate->measured ||
            !worth_it(&candidate->gain, standard, candidate_trades(candidate))) {
            continue;
        }
        bool settled =
            chosen != NULL && chosen->share >= NEARLY_ALL && standard->aim == AIM_BALANCED;
        if (chosen == NULL || (!settled && gain_score(&candidate->gain, standard) >
                                               gain_score(&chosen->gain, standard))) {
            subject->choice = candidate;
        }
    }
}

static bool search(Advice *advice, GError **error) {
    progress_stage("1/5 profiling the subsystems");
    advice->subjects = subjects_gather(&advice->evidence, error);
    for (guint i = 0; advice->subjects != NULL && i < advice->subjects->len; i++) {
        candidates_propose(subject_at(advice, i), &advice->evidence,
                           advice->options.memory_budget != 0);
    }
    if (advice->subjects == NULL ||
        !sizing_apply(advice->subjects, &advice->evidence, advice->options.load_model,
                      advice->standard.aim == AIM_FRAME, error)) {
        return false;
    }
    progress_stage("2/5 comparing the system allocators");
    if (!choose_base(advice, error)) {
        return false;
    }
    progress_stage("3/5 measuring each candidate");
    if (!measure_candidates(advice, error)) {
        return false;
    }
    for (guint i = 0, chosen = 0; i < advice->subjects->len && chosen < MAX_UNITS; i++) {
        choose(subject_at(advice, i), advice);
        chosen += subject_at(advice, i)->choice != NULL;
    }
    progress_stage("4/5 measuring them together");
    if (!combine(advice, error)) {
        return false;
    }
    progress_stage("5/5 confirming the plan");
    return confirm(advice, error);
}

Advice *advice_find(GPtrArray *workloads, AdviceOptions options, GError **error) {
    g_autoptr(Advice) advice = g_new0(Advice, 1);
    advice->options = options;
    advice->evidence = evidence_weigh(workloads);
    const Workload *measured = advice->evidence.measured;
    if (measured->survey.events == 0) {
        error_set(error, "%s has no events to advise on", measured->name);
        return NULL;
    }
    if (options.aim == AIM_FRAME && measured->survey.count[EVENT_FRAME] == 0) {
        notice("%s has no frames, so the aim is speed instead", measured->name);
        options.aim = AIM_SPEED;
    }
    advice->standard =
        standard_for(options.aim, options.min_gain, (double)measured->header->run_time_us * 1000);
    return search(advice, error) ? g_steal_pointer(&advice) : NULL;
}

void advice_free(Advice *advice) {
    g_clear_pointer(&advice->subjects, g_ptr_array_unref);
    g_clear_pointer(&advice->zone.levels, g_array_unref);
    g_free(advice);
}
