#include "advise/trial.h"

#include "support/error.h"
#include "support/interrupt.h"

enum { LONG_RECORDING_EVENTS = 5000000, LONG_RECORDING_ROUNDS = 10 };
enum { USUAL_ENTRANTS = 4 }; // a race with more gets more time

Trial trial_new(const Advice *advice) {
    return (Trial){advice, g_ptr_array_new_with_free_func((GDestroyNotify)contender_free), NULL};
}

void trial_clear(Trial *trial) {
    g_clear_pointer(&trial->duel, duel_free);
    g_ptr_array_unref(trial->contenders);
}

// The names here have all been parsed before, so they cannot fail.
guint trial_add_allocator(Trial *trial, const char *name) {
    g_ptr_array_add(trial->contenders, contender_parse(name, 0, NULL));
    return trial->contenders->len - 1;
}

guint trial_add_plan(Trial *trial, Plan *plan) {
    g_ptr_array_add(trial->contenders, contender_of_plan("a plan", plan, NULL));
    return trial->contenders->len - 1;
}

const Row *trial_row(const Trial *trial, guint entrant) {
    return trial->duel->rows->pdata[entrant];
}

bool trial_run(Trial *trial, GError **error) {
    const Advice *advice = trial->advice;
    DuelOptions options = advice->options.duel;
    options.early_events = advice->evidence.early_events;
    options.advising = true;
    // A long recording would get only the first look, whose six rounds are too few to be compared
    // in pairs.
    if (options.limits.repetitions == 0 && options.limits.less_if_short &&
        advice->evidence.measured->survey.events > LONG_RECORDING_EVENTS) {
        options.limits.repetitions = LONG_RECORDING_ROUNDS;
    }
    options.limits.budget_seconds *= MAX(1, (double)trial->contenders->len / USUAL_ENTRANTS);
    trial->duel = duel_run(advice->evidence.measured, trial->contenders, options, error);
    if (trial->duel == NULL) {
        return false;
    }
    const Row *first = trial_row(trial, 0);
    if (interrupted()) {
        return error_set(error, "interrupted");
    }
    return first->outcome == OUTCOME_OK ||
           error_set(error, "%s cannot be measured on %s: %s", advice->evidence.measured->name,
                     first->contender->name, first->reason);
}

static Comparison compare(const Trial *trial, const GArray *times, const GArray *baseline) {
    return times == baseline
               ? (Comparison){1, 1, 1, VERDICT_TIE}
               : compare_paired((const double *)times->data, (const double *)baseline->data,
                                times->len, trial->duel->alpha);
}

static double worst_frame(const Row *row) {
    const GArray *frames = row->laps.frames;
    return frames != NULL && frames->len > 0
               ? quantile((const double *)frames->data, frames->len, 1)
               : 0;
}

// Start-up memory counts where the allocators differ, since the game pays for it too.
static double memory_of(const Row *row, const Row *other) {
    return (double)(row->memory.peak.footprint_bytes + row->start_up_bytes -
                    MIN(row->start_up_bytes, other->start_up_bytes));
}

bool trial_gain(const Trial *trial, guint entrant, guint baseline, Gain *gain) {
    const Row *row = trial_row(trial, entrant);
    const Row *base = trial_row(trial, baseline);
    if (row->outcome != OUTCOME_OK || base->outcome != OUTCOME_OK) {
        return false;
    }
    *gain = (Gain){
        .time = compare(trial, row->entrant.times, base->entrant.times),
        .late_time = compare(trial, row->late_times, base->late_times),
        .baseline_ns = base->entrant.median,
        .late_baseline_ns = median((const double *)base->late_times->data, base->late_times->len),
        .baseline_bytes = memory_of(base, row),
        .saved_bytes = memory_of(base, row) - memory_of(row, base),
        .baseline_worst_ns = worst_frame(base),
        .worst_ns = worst_frame(row),
    };
    return true;
}
