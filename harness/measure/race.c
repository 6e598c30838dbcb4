#include "measure/race.h"

#include "measure/gbench.h"
#include "support/interrupt.h"
#include "support/progress.h"

// The race may stop only after 6, 12, 24 ... rounds. Each of these looks gets an equal part of the
// chance of error, so an interval holds whichever look is the last.
enum { FIRST_LOOK = 6, LOOKS = 7 };

// An interval with a verdict is tight when its ends are this close.
static const double TIGHT = 1.08;
static const double SHORTEST_BUDGET_SECONDS = 0.4;
static const double BUDGET_IN_TRIALS = 4000;

typedef struct {
    const Race *race;
    size_t rounds; // finished
    size_t goal;
    size_t trials; // in this round
    gint64 started;
} Running;

static double seconds_spent(const Running *running) {
    return (double)(g_get_monotonic_time() - running->started) / G_USEC_PER_SEC;
}

static double run_trial(void *context, size_t index) {
    Running *running = context;
    const Race *race = running->race;
    Entrant *entrant = race->entrants[index];
    double rounds = (double)running->rounds + (double)running->trials++ / (double)race->count;
    double share = rounds / (double)running->goal;
    if (race->limits.repetitions == 0) {
        share = MIN(share, seconds_spent(running) / race->limits.budget_seconds);
    }
    progress_show(race->label, share);
    double time = 0;
    if (!entrant->out && !interrupted()) {
        entrant->out = !race->trial(race->context, index, &time) && !interrupted();
        time = MAX(time, 1);
        g_array_append_val(entrant->times, time);
    }
    return time;
}

// Returns whether more rounds would tell nothing new.
static bool look(const Running *running, double alpha) {
    const Race *race = running->race;
    const Entrant *baseline = race->entrants[0];
    bool settled = true;
    for (size_t i = 0; i < race->count; i++) {
        Entrant *entrant = race->entrants[i];
        entrant->out |= running->rounds == 0;
        g_array_set_size(entrant->times, entrant->out ? 0 : (guint)running->rounds);
        entrant->compared = !entrant->out && !baseline->out;
        const double *times = (const double *)entrant->times->data;
        entrant->median = entrant->out ? 0 : median(times, running->rounds);
        entrant->versus_baseline = (Comparison){1, 1, 1, VERDICT_TIE};
        if (entrant->compared && i > 0) {
            Comparison result = compare_paired(times, (const double *)baseline->times->data,
                                               running->rounds, alpha);
            settled &= result.verdict != VERDICT_INCONCLUSIVE && result.high <= result.low * TIGHT;
            entrant->versus_baseline = result;
        }
    }
    return settled;
}

static void run_to_goal(Running *running) {
    while (running->rounds < running->goal && !interrupted()) {
        running->trials = 0;
        gbench_round(running->race->count, run_trial, running);
        running->rounds += !interrupted();
    }
}

// Microseconds are not worth ten seconds of a user's time.
static double budget_seconds(const Race *race) {
    double enough = SHORTEST_BUDGET_SECONDS + BUDGET_IN_TRIALS * race->entrants[0]->median / 1e9;
    return race->limits.less_if_short ? MIN(enough, race->limits.budget_seconds)
                                      : race->limits.budget_seconds;
}

double race_run(const Race *race) {
    for (size_t i = 0; i < race->count; i++) {
        race->entrants[i]->times = g_array_new(FALSE, FALSE, sizeof(double));
    }
    bool fixed = race->limits.repetitions > 0;
    int looks = fixed ? 1 : LOOKS;
    double alpha = (1 - RACE_CONFIDENCE) / looks;
    Running running = {.race = race,
                       .goal = fixed ? (size_t)race->limits.repetitions : FIRST_LOOK,
                       .started = g_get_monotonic_time()};
    for (; looks > 0; looks--, running.goal *= 2) {
        run_to_goal(&running);
        if (look(&running, alpha) || interrupted() ||
            2 * seconds_spent(&running) > budget_seconds(race)) {
            break;
        }
    }
    progress_clear();
    return alpha;
}

void entrant_clear(Entrant *entrant) {
    g_clear_pointer(&entrant->times, g_array_unref);
}
