#include "advise/sizing.h"

#include "advise/tracking.h"
#include "support/text.h"

#include <heapduel/roheap.h>
#include <math.h>

enum { SMALL_BYTES = 4 << 20, LARGEST_PAGE = 1 << 20, PAGES_A_HEAP = 32 };

// By Lifetime: how many times its live bytes a bump allocator may take.
static const double MOST_SPENT[] = {[LIFETIME_GLOBAL] = 1.3, [LIFETIME_LEVEL] = 1.8};
// A reserve is held from the start, so it is made only while it is this small a share of the peak.
static const double MOST_RESERVED = 0.005;
// The knee of the miss curve: the least budget that saves this much of what any could.
static const double KNEE = 0.9;

static bool spends_little(const Candidate *candidate, const Tracker *tracker,
                          const Evidence *evidence) {
    if (candidate->lifetime == LIFETIME_TEMP) { // without frames it is popped, so spends nothing
        return !evidence->has_frames ||
               tracker->peak_spent_bytes <=
                   MAX(evidence->measured->survey.peak_live_bytes, SMALL_BYTES);
    }
    return (double)tracker->peak_spent_bytes <=
           MOST_SPENT[candidate->lifetime] * (double)tracker->peak_live_bytes;
}

static bool stays_bounded(Subject *subject, const Candidate *candidate, const Tracker *tracker,
                          const Evidence *evidence) {
    if (candidate_bumps(candidate) && !spends_little(candidate, tracker, evidence)) {
        return false;
    }
    const Habits *habits = &subject->profile.habits;
    bool piles_up = candidate->unit.strategy == STRATEGY_POOL &&
                    habits->never_freed > habits_requests(habits) / 5;
    if (tracker->grows &&
        (piles_up || (candidate_bumps(candidate) && candidate->lifetime != LIFETIME_LEVEL))) {
        subject_object(subject, "Its live bytes keep growing through the recording.");
        return false;
    }
    if (tracker->churns && candidate->lifetime == LIFETIME_GLOBAL) {
        subject_object(subject, "It goes on replacing some blocks, so an ROHeap or zone would "
                                "grow for as long as the game runs.");
        return false;
    }
    return true;
}

static void size_pool(Candidate *candidate, const Tracker *tracker, double most_bytes) {
    double bytes = 0;
    for (uint32_t i = 0; i < HD_POOLSET_MAX_POOLS; i++) {
        candidate->unit.reserve[i] = (uint32_t)ceil(tracker->sized_blocks[i] * HEADROOM);
        bytes += (double)((i + 1) * pool_step(&candidate->unit)) * candidate->unit.reserve[i];
    }
    if (bytes > most_bytes) {
        memset(candidate->unit.reserve, 0, sizeof candidate->unit.reserve);
    }
}

static void size_roheap(Candidate *candidate, const Tracker *tracker) {
    uint64_t page = HD_ROHEAP_PAGE_SIZE;
    while (page < LARGEST_PAGE && page * 2 * PAGES_A_HEAP <= tracker->sized_spent_bytes) {
        page *= 2;
    }
    candidate->unit.parameters[ROHEAP_PAGE_SIZE] = page;
}

static bool study_candidate(Workload *workload, const Candidate *candidate, GHashTable *trackers,
                            CacheScope scope, CacheStudy *study, GError **error) {
    g_autofree SiteTrackers *sites = tracking_sites(workload, trackers);
    uint32_t site_count = catalog_site_count(workload->catalog);
    g_autofree bool *offered = g_new0(bool, site_count);
    for (uint32_t site = 0; site < site_count; site++) {
        guint index;
        offered[site] = sites[site].subject != NULL &&
                        g_ptr_array_find(sites[site].subject->candidates, candidate, &index) &&
                        (sites[site].offered & BIT(index)) != 0;
    }
    scope.sites = offered;
    return cache_study(workload, scope, study, error);
}

static double saved_by(const CacheStudy *study, CacheCost cost, LoadModel model) {
    return load_nanoseconds(model, study->each_time.misses - cost.misses,
                            study->each_time.missed_bytes - cost.missed_bytes);
}

// A run contains its loads. Where the model says that they take longer than the whole of a real
// one, it does not describe this game; a clock that was only imported just caps it.
static double credible_saving(Subject *subject, const CacheStudy *study, CacheCost cost,
                              LoadModel model, const TraceHeader *header) {
    double saved = saved_by(study, cost, model);
    double all = load_nanoseconds(model, study->each_time.misses, study->each_time.missed_bytes);
    double run = (double)header->run_time_us * 1000;
    if (run == 0 || all <= run) {
        return saved;
    }
    if (header->origin != ORIGIN_RECORDED) {
        return saved / all * run;
    }
    subject_object(
        subject,
        "No load time is credited: the model gives %s, more than the whole run; see --load-rate.",
        text_duration(all).text);
    return 0;
}

static bool size_cache(Subject *subject, Candidate *candidate, const Evidence *evidence,
                       GHashTable *trackers, LoadModel model, GError **error) {
    CacheStudy study;
    if (!study_candidate(evidence->workloads->pdata[0], candidate, trackers,
                         (CacheScope){.events = evidence->early_events}, &study, error)) {
        return false;
    }
    bool saw_repeats = study.keep_everything.misses < study.each_time.misses;
    if (!saw_repeats &&
        !study_candidate(evidence->measured, candidate, trackers, (CacheScope){0}, &study, error)) {
        return false;
    }
    const CacheCost *knee = study.curve;
    while (knee + 1 < study.curve + study.points &&
           saved_by(&study, *knee, model) < KNEE * saved_by(&study, study.keep_everything, model)) {
        knee++;
    }
    uint64_t budget =
        MIN((uint64_t)((double)knee->memory_bytes * HEADROOM) + 1, TRACE_MAX_BLOCK_SIZE);
    candidate->unit.parameters[LRU_BUDGET] = budget;
    if (!study_candidate(evidence->measured, candidate, trackers,
                         (CacheScope){.one_budget = budget}, &study, error)) {
        return false;
    }
    for (const CacheCost *point = study.curve; point < study.curve + study.points; point++) {
        if (point->memory_bytes == budget) {
            candidate->modelled_ns =
                credible_saving(subject, &study, *point, model, evidence->measured->header);
        }
    }
    return true;
}

// Of the bump allocators that are left, only the one with the shortest lifetime is worth measuring.
// Two stacks in the zone's one would not stay newest first, so the busiest subject alone gets it.
static void drop_unfit(const Tracked *tracked, const Evidence *evidence, bool *has_stack) {
    GPtrArray *candidates = tracked->subject->candidates;
    g_autoptr(GPtrArray) unfit = g_ptr_array_new();
    bool has_lasting = false;
    for (guint i = 0; i < candidates->len; i++) {
        const Candidate *candidate = candidates->pdata[i];
        bool lasting = candidate_bumps(candidate) && candidate->lifetime != LIFETIME_TEMP;
        bool stack = candidate->lifetime == LIFETIME_TEMP && !evidence->has_frames;
        if ((lasting && has_lasting) || (stack && *has_stack) ||
            !stays_bounded(tracked->subject, candidate, &tracked->trackers[i], evidence)) {
            g_ptr_array_add(unfit, candidates->pdata[i]);
        } else {
            has_lasting |= lasting;
            *has_stack |= stack;
        }
    }
    for (guint i = 0; i < unfit->len; i++) {
        g_ptr_array_remove(candidates, unfit->pdata[i]);
    }
}

bool sizing_apply(GPtrArray *subjects, Evidence *evidence, LoadModel model, bool reserve_all,
                  GError **error) {
    g_autoptr(GHashTable) trackers = tracking_new(subjects);
    for (guint i = 0; i < evidence->workloads->len; i++) {
        if (!tracking_follow(evidence->workloads->pdata[i], evidence, trackers, error)) {
            return false;
        }
    }
    double most_reserved =
        reserve_all ? INFINITY : MOST_RESERVED * (double)evidence->measured->survey.peak_live_bytes;
    for (guint i = 0; i < subjects->len; i++) {
        const Tracked *tracked =
            g_hash_table_lookup(trackers, ((Subject *)subjects->pdata[i])->name);
        for (guint j = 0; j < tracked->subject->candidates->len; j++) {
            Candidate *candidate = tracked->subject->candidates->pdata[j];
            if (candidate->unit.strategy == STRATEGY_POOL) {
                size_pool(candidate, &tracked->trackers[j], most_reserved);
            } else if (candidate->unit.strategy == STRATEGY_ROHEAP) {
                size_roheap(candidate, &tracked->trackers[j]);
            } else if (candidate->unit.strategy == STRATEGY_LRU &&
                       !size_cache(tracked->subject, candidate, evidence, trackers, model, error)) {
                return false;
            }
        }
    }
    bool has_stack = false;
    for (guint i = 0; i < subjects->len; i++) {
        drop_unfit(g_hash_table_lookup(trackers, ((Subject *)subjects->pdata[i])->name), evidence,
                   &has_stack);
    }
    return true;
}
