#include "measure/race.h"
#include "support/cli.h"

#include <math.h>

static void quantiles_interpolate(void **state) {
    (void)state;
    double values[] = {40, 10, 30, 20};
    assert_near(median(values, 4), 25, 0);
    assert_near(quantile(values, 4, 1), 40, 0);
    assert_near(median(values, 1), 40, 0);
}

// Logarithms -1, 0, 1 on each side: 4 degrees of freedom, for which t(0.995) is 4.604.
static void the_unpaired_interval_matches_the_t_table(void **state) {
    (void)state;
    double times[] = {exp(-1), 1, exp(1)};
    assert_near(log(compare_unpaired(times, 3, times, 3, 0.01).high), 4.604 * sqrt(2.0 / 3), 0.002);
    assert_int_equal(compare_unpaired(times, 1, times + 2, 1, 0.01).verdict, VERDICT_INCONCLUSIVE);
}

// For 10 pairs at 1%, the table's critical rank sum is 3: the fourth Walsh average from each end.
static void the_paired_interval_matches_the_signed_rank_table(void **state) {
    (void)state;
    double times[10];
    double baseline[10];
    for (int i = 0; i < 10; i++) {
        baseline[i] = 100 + i;
        times[i] = baseline[i] * exp(0.001 * (1 << i));
    }
    Comparison result = compare_paired(times, baseline, 10, 0.01);
    assert_near(log(result.low), 0.0025, 1e-6);
    assert_near(log(result.high), 0.288, 1e-6);
}

typedef struct {
    GRand *random;
    double ratio;
    double noise;
} Simulation;

// Noise that only ever adds time, with a long tail, as on a shared machine.
static bool simulate(void *context, size_t entrant, double *nanoseconds) {
    Simulation *simulation = context;
    *nanoseconds = 1e6 * (entrant == 0 ? 1 : simulation->ratio) *
                   (1 - simulation->noise * log(1 - g_rand_double(simulation->random)));
    return true;
}

static int races_with_verdict(double ratio, double noise, Verdict verdict, int *missed) {
    Simulation simulation = {g_rand_new_with_seed(7), ratio, noise};
    int count = 0;
    for (int run = 0; run < 100; run++) {
        Entrant pair[2] = {{0}};
        race_run(
            &(Race){"", {0, 1e9, false}, (Entrant *[]){pair, pair + 1}, 2, simulate, &simulation});
        Comparison result = pair[1].versus_baseline;
        count += result.verdict == verdict;
        *missed += ratio < result.low || ratio > result.high;
        entrant_clear(pair);
        entrant_clear(pair + 1);
    }
    g_rand_free(simulation.random);
    return count;
}

static void intervals_hold_under_the_stopping_rule(void **state) {
    (void)state;
    int missed = 0;
    assert_in_range(races_with_verdict(1, 0.02, VERDICT_TIE, &missed), 97, 100);
    assert_in_range(races_with_verdict(1.1, 0.05, VERDICT_SLOWER, &missed), 99, 100);
    assert_in_range(races_with_verdict(0.5, 0.05, VERDICT_FASTER, &missed), 100, 100);
    assert_in_range(missed, 0, 6);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(quantiles_interpolate),
        cmocka_unit_test(the_unpaired_interval_matches_the_t_table),
        cmocka_unit_test(the_paired_interval_matches_the_signed_rank_table),
        cmocka_unit_test(intervals_hold_under_the_stopping_rule),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
