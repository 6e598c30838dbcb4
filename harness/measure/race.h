// Times several entrants against a baseline. Each round runs every entrant once, in random order,
// and rounds go on until the ratios are tight or the time is spent.
#pragma once

#include "measure/statistics.h"

#include <glib.h>
#include <stdbool.h>

#define RACE_CONFIDENCE 0.99
#define RACE_MAX_REPETITIONS 1000

typedef struct {
    int repetitions;       // 0: as many as are needed
    double budget_seconds; // what "needed" may cost; the first rounds always run
    bool less_if_short;    // a short trial gets less than the budget
} RaceLimits;

typedef struct {
    bool out;      // it failed, now or before the race, and has no times
    GArray *times; // double, in nanoseconds, one a round
    double median;
    bool compared; // neither it nor the baseline is out
    Comparison versus_baseline;
} Entrant;

// Runs an entrant once. Returning false takes it out of the race.
typedef bool (*RaceTrial)(void *context, size_t entrant, double *nanoseconds);

typedef struct {
    const char *label; // for progress
    RaceLimits limits;
    Entrant **entrants; // the first is the baseline
    size_t count;
    RaceTrial trial;
    void *context;
} Race;

// Returns the chance of error that each interval was given, for further comparisons of its times.
// An interrupt ends the race at the last whole round; without one, every entrant is out.
double race_run(const Race *race);

void entrant_clear(Entrant *entrant);
