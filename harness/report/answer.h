// What a matchup shows, in plain words. All text is unescaped.
#pragma once

#include "report/model.h"

typedef struct {
    const Entry *choice; // what the headline names, or NULL
    char *headline;
    GString *reasons;
    GString *notes; // what was not ranked, and caveats
} Answer;

Answer *answer_new(const Matchup *matchup);
void answer_free(Answer *answer);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Answer, answer_free)
