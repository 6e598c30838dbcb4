// What a plan says, in plain words, squared with the results beside it. All text is unescaped.
#pragma once

#include "report/model.h"

#define PLANNED_NOTE                                                                               \
    "This ranks only the backends below, on the whole program. The answer is in the plan."

typedef struct {
    char *headline;
    char *gain;           // of the whole plan over the game as it is; "" without figures
    char *reading;        // how to read the table's figures; "" without figures
    GPtrArray *sentences; // on the plan as a whole
    GPtrArray *doubts;    // live runs that do not bear its base out
} PlanAnswer;

PlanAnswer *plan_answer_new(const Findings *report, const Matchup *plan);
void plan_answer_free(PlanAnswer *answer);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(PlanAnswer, plan_answer_free)

// The measured plan that answers for this matchup, or NULL: one made from the same workload or,
// for a live run, from the same program.
const Matchup *plan_answering(const Findings *report, const Matchup *matchup);
// What the reader should do about workloads that have no plan; NULL if all have one.
const char *plan_hint(const Findings *report);
