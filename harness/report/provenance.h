#pragma once

#include "report/model.h"

// Where a workload came from, and so what its figures are evidence of.
typedef struct {
    const char *kind; // as in the results
    const char *label;
    const char *whose; // as in "the game's run time"
    const char *caveat;
} Provenance;

const Provenance *provenance_of(const Matchup *matchup);

// How far the report's answers reach.
const char *provenance_scope(const Findings *report);
