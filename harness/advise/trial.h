// Races plans on the measured recording, and tells what each gains.
#pragma once

#include "advise/advice.h"

typedef struct {
    const Advice *advice;
    GPtrArray *contenders;
    Duel *duel;
} Trial;

Trial trial_new(const Advice *advice);
void trial_clear(Trial *trial);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Trial, trial_clear)

// Each returns the entrant's number. The second takes over the plan.
guint trial_add_allocator(Trial *trial, const char *name);
guint trial_add_plan(Trial *trial, Plan *plan);

// Fails if the first entrant cannot be measured.
bool trial_run(Trial *trial, GError **error);

// False if either has no result.
bool trial_gain(const Trial *trial, guint entrant, guint baseline, Gain *gain);
const Row *trial_row(const Trial *trial, guint entrant);
