// Finds a strategy for each subsystem, and measures it with all other traffic running.
#pragma once

#include "advise/worth.h"
#include "measure/duel.h"
#include "replay/zone_fit.h"

typedef struct {
    Aim aim;
    double min_gain;        // a share, or negative for the defaults
    uint64_t memory_budget; // or 0
    LoadModel load_model;
    DuelOptions duel;      // its time budget is for each of the four races
    GPtrArray *allocators; // Contender; the first is the one that the game has now
    const char *live_base; // the one that `try` found best, or NULL
} AdviceOptions;

typedef struct {
    AdviceOptions options;
    Evidence evidence;
    Standard standard;
    GPtrArray *subjects;
    char *current;                // the allocator that the game has
    char *best;                   // the best system allocator
    char *base;                   // the plan's; nearly always `best`
    Gain swap;                    // of `best` over `current`
    Gain over_best, over_current; // of the whole plan, from a race of their own
    ZoneFit zone;                 // `levels` is NULL without a zone
} Advice;

// The workloads are divided by the same rules, and must outlive the advice.
Advice *advice_find(GPtrArray *workloads, AdviceOptions options, GError **error);
void advice_free(Advice *advice);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Advice, advice_free)

// The subjects' choices, over `base`.
Plan *advice_plan(const Advice *advice, const char *base);
// The plan's JSON with the reasons and figures added.
json_t *advice_json(const Advice *advice);

static inline Subject *subject_at(const Advice *advice, guint index) {
    return advice->subjects->pdata[index];
}
