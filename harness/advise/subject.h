// A subsystem as the adviser sees it, over all recordings, with the strategies worth trying on it.
#pragma once

#include "measure/cache.h"
#include "measure/plan.h"
#include "measure/statistics.h"
#include "profile/profile.h"

// Room that is added to what the sizing part needed.
#define HEADROOM 1.25

// The recordings. Plans are sized on all but the last and measured on the last; a lone recording is
// split in half for that.
typedef struct {
    GPtrArray *workloads;
    Workload *measured;
    uint64_t early_events; // of `measured`: those that belong to the sizing part
    bool has_frames, has_levels;
    bool changes_level;                // some recording has several
    uint64_t late_frames, late_levels; // in the rest of `measured`
} Evidence;

// Of one contender over another.
typedef struct {
    Comparison time;      // over the whole measured recording
    Comparison late_time; // over the part that sizing did not see
    double baseline_ns, late_baseline_ns;
    double modelled_ns; // load time that a cache saves
    double baseline_bytes, saved_bytes;
    double baseline_worst_ns, worst_ns; // of a frame; 0 without frames
} Gain;

typedef struct {
    UnitSpec unit;
    Lifetime lifetime;
    GPtrArray *except; // origins left on malloc, which the subject owns; the busiest first
    char *why;
    char *why_except;
    double share; // of the subsystem's requests, that it is offered
    uint64_t late_requests;
    double modelled_ns;
    bool measured;
    Gain gain;
} Candidate;

typedef struct {
    char *name;
    Habits habits;
    bool strays; // it runs on a thread other than its subsystem's
} Origin;

typedef struct {
    char *name;
    SubsystemProfile profile; // its habits summed; its sizes from its busiest recording
    bool beside_main;         // its thread is not the one that is taken to pass the marks
    GPtrArray *origins;       // Origin, the busiest first
    GPtrArray *candidates;    // the best fit first
    char *objection;          // why the first strategy that was ruled out was; or NULL
    bool jointly;             // the choice's gain is significant only together with the others'
    const Candidate *choice;  // NULL: keep malloc
} Subject;

// `workloads` has at least one.
Evidence evidence_weigh(GPtrArray *workloads);

// Profiles each recording, and returns the subjects, the busiest first.
GPtrArray *subjects_gather(const Evidence *evidence, GError **error);

// Keeps the first objection only.
void subject_object(Subject *subject, const char *format, ...) G_GNUC_PRINTF(2, 3);
// Back to malloc, for a reason that replaces any objection.
void subject_withdraw(Subject *subject, const char *why);
Candidate *subject_add_candidate(Subject *subject, StrategyId strategy, Lifetime lifetime);
void subject_add_to_plan(const Subject *subject, const Candidate *candidate, Plan *plan);

static inline bool candidate_bumps(const Candidate *candidate) {
    return candidate->unit.strategy == STRATEGY_ROHEAP || candidate->unit.strategy == STRATEGY_ZONE;
}

// Strings and caches exist to trade time against memory.
static inline bool candidate_trades(const Candidate *candidate) {
    return candidate->unit.strategy == STRATEGY_STRINGS || candidate->unit.strategy == STRATEGY_LRU;
}
