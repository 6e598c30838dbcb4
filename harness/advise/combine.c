#include "advise/combine.h"

#include "advise/trial.h"
#include "advise/zone_size.h"
#include "support/error.h"

enum { MOST_ROUNDS = 3 };

typedef struct {
    guint count;
    bool trades;
    double modelled_ns;
    Subject *costliest; // in memory, for what it gains
    Subject *weakest;
} Chosen;

static Chosen sum_choices(const Advice *advice) {
    Chosen chosen = {0};
    double most_cost = 0;
    double least_score = 0;
    for (guint i = 0; i < advice->subjects->len; i++) {
        Subject *subject = subject_at(advice, i);
        if (subject->choice == NULL) {
            continue;
        }
        double score = gain_score(&subject->choice->gain, &advice->standard);
        double cost = -subject->choice->gain.saved_bytes / MAX(score, 1e-9);
        if (chosen.count == 0 || cost > most_cost) {
            chosen.costliest = subject;
            most_cost = cost;
        }
        if (chosen.count++ == 0 || score < least_score) {
            chosen.weakest = subject;
            least_score = score;
        }
        chosen.trades |= candidate_trades(subject->choice);
        chosen.modelled_ns += subject->choice->modelled_ns;
    }
    return chosen;
}

static bool is_acceptable(const Advice *advice, const Trial *trial, guint entrant, Chosen chosen,
                          Gain *gain) {
    if (!trial_gain(trial, entrant, 0, gain)) {
        return false;
    }
    gain->modelled_ns = chosen.modelled_ns;
    return advice->options.memory_budget != 0 || affordable(gain, &advice->standard, chosen.trades);
}

// Races the choices as one plan. Strategies take over what a fast allocator is best at, so the one
// that the game has now gets another chance as the base.
static bool race_together(Advice *advice, Chosen chosen, bool *holds, GError **error) {
    g_auto(Trial) trial = trial_new(advice);
    trial_add_allocator(&trial, advice->best);
    guint swapped = trial_add_plan(&trial, advice_plan(advice, advice->best));
    bool may_keep = advice->best != advice->current && advice->options.live_base == NULL;
    guint kept = may_keep ? trial_add_plan(&trial, advice_plan(advice, advice->current)) : 0;
    if (!trial_run(&trial, error)) {
        return false;
    }
    advice->base = advice->best;
    *holds = is_acceptable(advice, &trial, swapped, chosen, &advice->over_best);
    Gain gain;
    Gain lead;
    if (may_keep && is_acceptable(advice, &trial, kept, chosen, &gain) &&
        (*holds
             ? trial_gain(&trial, kept, swapped, &lead) && worth_it(&lead, &advice->standard, false)
             : worth_it(&gain, &advice->standard, chosen.trades))) {
        advice->base = advice->current;
        advice->over_best = gain;
        *holds = true;
    }
    return true;
}

static const Candidate *likeliest(const Subject *subject, const Standard *standard) {
    const Candidate *best = NULL;
    for (guint i = 0; i < subject->candidates->len; i++) {
        const Candidate *candidate = subject->candidates->pdata[i];
        bool harmless =
            candidate->measured
                ? candidate->gain.time.low <= 1 && affordable(&candidate->gain, standard, false)
                : candidate->unit.strategy == STRATEGY_POOL && subject->objection == NULL;
        if (harmless && !candidate_trades(candidate) &&
            (best == NULL ||
             (candidate->measured && candidate->gain.time.ratio < best->gain.time.ratio))) {
            best = candidate;
        }
    }
    return best;
}

// Adds what did no harm alone, the busiest first, while the memory that it costs stays affordable.
static guint widen(Advice *advice, Gain *narrow) {
    Gain total = *narrow;
    guint added = 0;
    for (guint i = 0, count = sum_choices(advice).count;
         i < advice->subjects->len && count + added < MAX_UNITS; i++) {
        Subject *subject = subject_at(advice, i);
        const Candidate *candidate =
            subject->choice == NULL ? likeliest(subject, &advice->standard) : NULL;
        bool matters = habits_requests(&subject->profile.habits) >
                       advice->evidence.measured->survey.events / 1000;
        if (candidate == NULL || !matters) {
            continue;
        }
        Gain with = total;
        with.saved_bytes += candidate->gain.saved_bytes;
        if (affordable(&with, &advice->standard, false)) {
            total = with;
            subject->choice = candidate;
            subject->jointly = true;
            added++;
        }
    }
    return added;
}

// Without a threshold, gains that are each lost in the noise may be clear together.
static bool try_together(Advice *advice, bool *adopted, GError **error) {
    Gain narrow = {.time = {1, 1, 1, VERDICT_TIE},
                   .baseline_ns = 1,
                   .baseline_bytes = advice->swap.baseline_bytes};
    for (guint i = 0; i < advice->subjects->len; i++) {
        const Candidate *choice = subject_at(advice, i)->choice;
        narrow.time.ratio -= choice != NULL && choice->measured ? 1 - choice->gain.time.ratio : 0;
        narrow.saved_bytes +=
            choice != NULL && !candidate_trades(choice) ? choice->gain.saved_bytes : 0;
    }
    *adopted = false;
    if (widen(advice, &narrow) > 0 &&
        !(size_zone(advice, error) && race_together(advice, sum_choices(advice), adopted, error))) {
        return false;
    }
    *adopted = *adopted && advice->over_best.time.high < narrow.time.ratio;
    for (guint i = 0; !*adopted && i < advice->subjects->len; i++) {
        Subject *subject = subject_at(advice, i);
        subject->choice = subject->jointly ? NULL : subject->choice;
        subject->jointly = false;
    }
    return true;
}

bool combine(Advice *advice, GError **error) {
    const Standard *standard = &advice->standard;
    bool adopted = false;
    if (standard->least_time == 0 &&
        (standard->aim == AIM_SPEED || standard->aim == AIM_BALANCED) &&
        !try_together(advice, &adopted, error)) {
        return false;
    }
    if (adopted) {
        return true;
    }
    for (int round = 0;; round++) {
        if (!size_zone(advice, error)) {
            return false;
        }
        Chosen chosen = sum_choices(advice);
        bool holds = true;
        advice->base = advice->best;
        if (chosen.count > 0 && !race_together(advice, chosen, &holds, error)) {
            return false;
        }
        if (holds) {
            return true;
        }
        guint keep = round + 1 < MOST_ROUNDS ? chosen.count * 3 / 4 : 0;
        for (; chosen.count > keep; chosen = sum_choices(advice)) {
            subject_withdraw(gain_is_slower(&advice->over_best) ? chosen.weakest : chosen.costliest,
                             "Its gain did not hold up beside the rest of the plan.");
        }
    }
}

bool confirm(Advice *advice, GError **error) {
    Chosen chosen = sum_choices(advice);
    g_auto(Trial) trial = trial_new(advice);
    guint current = trial_add_allocator(&trial, advice->current);
    guint best =
        advice->best == advice->current ? current : trial_add_allocator(&trial, advice->best);
    guint plan =
        chosen.count == 0 ? best : trial_add_plan(&trial, advice_plan(advice, advice->base));
    if (!trial_run(&trial, error)) {
        return false;
    }
    if (!trial_gain(&trial, best, current, &advice->swap) ||
        !trial_gain(&trial, plan, best, &advice->over_best) ||
        !trial_gain(&trial, plan, current, &advice->over_current)) {
        const Row *failed =
            trial_row(&trial, trial_row(&trial, best)->reason != NULL ? best : plan);
        return error_set(error, "the plan could not be measured again: %s", failed->reason);
    }
    if (gain_is_slower(&advice->over_best) && !chosen.trades &&
        advice->options.memory_budget == 0) {
        for (; chosen.count > 0; chosen = sum_choices(advice)) {
            subject_withdraw(chosen.weakest, "The plan was slower when it was measured again.");
        }
        advice->base = advice->best;
        trial_gain(&trial, best, best, &advice->over_best);
        advice->over_current = advice->swap;
        return size_zone(advice, error);
    }
    advice->over_best.modelled_ns = advice->over_current.modelled_ns = chosen.modelled_ns;
    return true;
}
