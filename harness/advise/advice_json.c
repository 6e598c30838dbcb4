#include "advise/advice.h"

#include "measure/machine.h"
#include "measure/results.h"
#include "support/json.h"
#include "support/text.h"

enum { LISTED_SITES = 200, LISTED_LEVELS = 1000 };

// Below this share of its requests after the split, a subsystem's figures are the whole
// recording's.
static const double LEAST_LATE_SHARE = 0.1;

static json_t *saving_json(Comparison time, double baseline_ns, double over) {
    json_t *json = json_object();
    json_set_number(json, "ns", baseline_ns * (1 - time.ratio) / over);
    json_set_number(json, "low_ns", baseline_ns * (1 - time.high) / over);
    json_set_number(json, "high_ns", baseline_ns * (1 - time.low) / over);
    return json;
}

// A saving is counted as often as it recurs: once, each level, or else each frame where there are
// any.
static json_t *gain_json(const Advice *advice, const Gain *gain, bool late, Lifetime recurs) {
    const Evidence *evidence = &advice->evidence;
    // Setting up and filling are paid early, so the late part alone can show a loss as a gain.
    late &= evidence->early_events == 0 || gain->time.ratio <= 1 || gain->late_time.ratio >= 1;
    const uint64_t *count = evidence->measured->survey.count;
    uint64_t frames = late ? evidence->late_frames : count[EVENT_FRAME];
    uint64_t levels = late ? evidence->late_levels : count[EVENT_LEVEL];
    if (recurs == LIFETIME_GLOBAL) {
        frames = levels = 0;
    }
    bool per_level = levels > 0 && (recurs == LIFETIME_LEVEL || frames == 0);
    json_t *each = saving_json(late ? gain->late_time : gain->time,
                               late ? gain->late_baseline_ns : gain->baseline_ns,
                               (double)MAX(per_level ? levels : frames, 1));
    json_t *json =
        json_pack("{s:o, s:o, s:o, s:s, s:b}", "time", comparison_json(gain->time), "saved",
                  saving_json(gain->time, gain->baseline_ns, 1), "saved_each", each, "each",
                  per_level    ? "level"
                  : frames > 0 ? "frame"
                               : "run",
                  "held_out", late);
    if (!per_level && frames == 0) {
        json_object_set(json, "saved_each", json_object_get(json, "saved"));
        json_object_set_new(json, "held_out", json_boolean(evidence->early_events == 0));
    }
    json_set_number(json, "baseline_ns", gain->baseline_ns);
    json_set_number(json, "modelled_saved_ns", gain->modelled_ns);
    json_set_number(json, "share_of_run", gain_saved_ns(gain) / advice->standard.run_time_ns);
    json_set_number(json, "share_of_allocator_time", 1 - gain->time.ratio);
    json_set_number(json, "baseline_bytes", gain->baseline_bytes);
    json_set_number(json, "saved_bytes", gain->saved_bytes);
    if (gain->baseline_worst_ns > 0) {
        json_set_number(json, "baseline_worst_frame_ns", gain->baseline_worst_ns);
        json_set_number(json, "worst_frame_ns", gain->worst_ns);
    }
    return json;
}

static json_t *candidate_gain_json(const Advice *advice, const Subject *subject,
                                   const Candidate *candidate) {
    double late =
        (double)candidate->late_requests / (double)habits_requests(&subject->profile.habits);
    return gain_json(advice, &candidate->gain,
                     advice->evidence.early_events == 0 || late >= LEAST_LATE_SHARE,
                     candidate_trades(candidate) ? LIFETIME_LEVEL : candidate->lifetime);
}

static const Candidate *runner_up(const Advice *advice, const Subject *subject) {
    const Candidate *best = NULL;
    for (guint i = 0; i < subject->candidates->len; i++) {
        const Candidate *candidate = subject->candidates->pdata[i];
        if (candidate->measured &&
            (best == NULL || gain_score(&candidate->gain, &advice->standard) >
                                 gain_score(&best->gain, &advice->standard))) {
            best = candidate;
        }
    }
    return best;
}

static char *why_malloc(const Advice *advice, const Subject *subject, const Candidate *tried) {
    if (tried == NULL || worth_it(&tried->gain, &advice->standard, candidate_trades(tried))) {
        return g_strdup(subject->objection != NULL ? subject->objection
                        : subject->candidates->len == 0
                            ? "Its sizes and lifetimes are too irregular for any strategy."
                            : "It is too small a part of the measured recording to try.");
    }
    const Gain *gain = &tried->gain;
    const char *name = strategies[tried->unit.strategy]->name;
    g_autofree char *outcome = NULL;
    if (gain_is_slower(gain)) {
        outcome = g_strdup_printf("With %s it is slower.", name);
    } else if (!affordable(gain, &advice->standard, candidate_trades(tried))) {
        outcome = g_strdup_printf("With %s it takes %s more memory.", name,
                                  text_bytes(-gain->saved_bytes).text);
    } else if (gain_is_faster(gain)) {
        outcome = g_strdup_printf(
            "A smaller gain: %s is faster, but not by enough for this aim and threshold.", name);
    } else {
        outcome = g_strdup_printf(
            "With %s the whole recording is not significantly faster, nor enough smaller.", name);
    }
    return g_strjoin(" ", outcome, subject->objection, NULL);
}

static json_t *sites_json(const Subject *subject) {
    json_t *sites = json_array();
    for (guint i = 0; i < subject->origins->len && json_array_size(sites) < LISTED_SITES; i++) {
        const Origin *origin = subject->origins->pdata[i];
        if (!g_ptr_array_find(subject->choice->except, origin->name, NULL)) {
            json_array_append_new(sites, json_pack("{s:o, s:I}", "name", json_text(origin->name),
                                                   "requests",
                                                   (json_int_t)habits_requests(&origin->habits)));
        }
    }
    return sites;
}

static void explain(const Advice *advice, const Subject *subject, json_t *entry) {
    const Candidate *shown = subject->choice != NULL ? subject->choice : runner_up(advice, subject);
    g_autofree char *why =
        subject->choice != NULL
            ? g_strconcat(
                  shown->why,
                  subject->jointly ? " Its gain is significant only together with the others." : "",
                  NULL)
            : why_malloc(advice, subject, shown);
    json_object_set_new(entry, "why", json_text(why));
    json_set_count(entry, "requests", habits_requests(&subject->profile.habits));
    if (subject->choice != NULL) {
        json_object_set_new(entry, "sites", sites_json(subject));
        json_set_count(entry, "site_count", subject->origins->len - shown->except->len);
        if (shown->why_except != NULL) {
            json_object_set_new(entry, "why_except", json_text(shown->why_except));
        }
    } else if (shown != NULL) {
        json_object_set_new(entry, "tried", json_string(strategies[shown->unit.strategy]->name));
    }
    bool measured = shown != NULL && shown->measured;
    if (measured) {
        json_object_set_new(entry, "gain", candidate_gain_json(advice, subject, shown));
    }
    json_set_number(entry, "score", measured ? gain_score(&shown->gain, &advice->standard) : 0);
}

static int advised_first(const void *left, const void *right) {
    const json_t *a = *(json_t *const *)left;
    const json_t *b = *(json_t *const *)right;
    int kept = g_str_equal(json_string_at(a, "strategy"), "malloc") -
               g_str_equal(json_string_at(b, "strategy"), "malloc");
    return kept != 0 ? kept
                     : (json_number(a, "score") < json_number(b, "score")) -
                           (json_number(a, "score") > json_number(b, "score"));
}

static void explain_and_rank(const Advice *advice, json_t *plan) {
    g_autoptr(GPtrArray) entries = g_ptr_array_new();
    for (guint i = 0; i < advice->subjects->len; i++) {
        g_ptr_array_add(entries, json_array_get(json_object_get(plan, "subsystems"), i));
        explain(advice, subject_at(advice, i), entries->pdata[i]);
    }
    g_ptr_array_sort(entries, advised_first);
    json_t *ranked = json_array();
    for (guint i = 0; i < entries->len; i++) {
        json_object_del(entries->pdata[i], "score");
        json_array_append(ranked, entries->pdata[i]);
    }
    json_object_set_new(plan, "subsystems", ranked);
}

static json_t *zone_json(const Advice *advice) {
    const ZoneFit *fit = &advice->zone;
    json_t *json = json_object();
    json_t *levels = json_array();
    for (guint i = 0; i < MIN(fit->levels->len, LISTED_LEVELS); i++) {
        hd_zone_regions high = g_array_index(fit->levels, hd_zone_regions, i);
        json_array_append_new(
            levels, json_pack("{s:I, s:I, s:I, s:I}", "global_bytes", (json_int_t)high.global,
                              "level_bytes", (json_int_t)high.level, "temp_bytes",
                              (json_int_t)high.temp, "outside_bytes", (json_int_t)high.outside));
    }
    json_set_count(json, "smallest_bytes", fit->smallest_bytes);
    json_set_count(json, "outside_bytes", fit->outside_bytes);
    json_object_set_new(json, "levels", levels);
    if (advice->options.memory_budget != 0) {
        json_set_count(json, "budget_bytes", advice->options.memory_budget);
        json_object_set_new(json, "fits", json_boolean(fit->failing_event == 0));
        json_set_count(json, "failing_event", fit->failing_event);
        json_set_count(json, "failing_frame", fit->failing_frame);
        json_set_count(json, "failing_level", fit->failing_level);
    }
    return json;
}

json_t *advice_json(const Advice *advice) {
    g_autoptr(Plan) plan = advice_plan(advice, advice->base);
    json_t *json = plan_json(plan);
    explain_and_rank(advice, json);
    json_t *workloads = json_array();
    for (guint i = 0; i < advice->evidence.workloads->len; i++) {
        json_array_append_new(workloads, workload_json(advice->evidence.workloads->pdata[i]));
    }
    json_t *about = json_pack(
        "{s:s, s:s, s:f, s:f, s:o, s:o, s:o, s:o, s:b, s:o, s:o, s:o}", "version", HEAPDUEL_VERSION,
        "aim", aim_names[advice->standard.aim], "least_time_share", advice->standard.least_time,
        "least_memory_share", advice->standard.least_memory, "machine", machine_json(), "workloads",
        workloads, "current", json_text(advice->current), "best_allocator", json_text(advice->best),
        "base_from_try", g_strcmp0(advice->options.live_base, advice->base) == 0, "swap",
        gain_json(advice, &advice->swap, true, LIFETIME_TEMP), "over_best",
        gain_json(advice, &advice->over_best, true, LIFETIME_TEMP), "over_current",
        gain_json(advice, &advice->over_current, true, LIFETIME_TEMP));
    if (advice->zone.levels != NULL) {
        json_object_set_new(about, "zone", zone_json(advice));
    }
    json_object_set_new(json, "advice", about);
    return json;
}
