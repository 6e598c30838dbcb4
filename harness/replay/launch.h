// Runs one pass in a fresh worker process, and survives whatever becomes of it.
#pragma once

#include "replay/base.h"
#include "replay/compile.h"
#include "replay/job.h"

typedef struct {
    uint64_t memory_cap;
    bool huge_pages;
    bool paced;
    const char *own_strategy; // the path of the list's STRATEGY_OWN, if it has one
    Layout *layout;           // for PASS_MEMORY to fill in, or NULL
} LaunchSettings;

// Finds the base's library and proves that it serves malloc. The report says how that went.
void launch_probe(Base *base, Report *report);

// The base has been probed. Returns whether the outcome is OUTCOME_OK; if not, the report has the
// reason. `laps` has room for the list's marks, or is NULL if the pass is not PASS_LAPS.
bool launch(const Base *base, const OpList *list, Pass pass, LaunchSettings settings,
            Report *report, Lap *laps);
