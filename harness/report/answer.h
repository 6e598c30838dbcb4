// What a matchup shows, in plain words. All text is unescaped.
#pragma once

#include "report/model.h"

typedef struct {
    const Entry *choice; // what the headline names, or NULL
    char *headline;
    GPtrArray *sentences;
} Answer;

Answer *answer_new(const Matchup *matchup);
void answer_free(Answer *answer);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Answer, answer_free)

// Where a workload came from, and so what its figures are evidence of.
typedef struct {
    const char *kind; // as in the results
    const char *label;
    const char *whose; // as in "the game's run time"
    const char *caveat;
} Provenance;

const Provenance *answer_provenance(const Matchup *matchup);

// How far the report's answers reach.
const char *answer_scope(const Findings *report);
