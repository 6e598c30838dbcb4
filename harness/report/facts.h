// The circumstances of a measurement, as unescaped text. What a file lacks is left out.
#pragma once

#include "report/model.h"

typedef struct {
    const char *label;
    char *value;
} Fact;

// Arrays of Fact.
GArray *facts_of_workload(const Matchup *matchup);
GArray *facts_of_source(const ResultFile *source);
// Every file's warnings.
GPtrArray *facts_warnings(const Findings *report);
