// Medians, and confidence intervals for the ratio of two contenders' times.
#pragma once

#include <stddef.h>

// Times that differ by less than this share are a tie.
#define TIE_MARGIN 0.02

typedef enum { VERDICT_INCONCLUSIVE, VERDICT_TIE, VERDICT_FASTER, VERDICT_SLOWER } Verdict;

typedef struct {
    double ratio; // of the medians
    double low;
    double high;
    Verdict verdict;
} Comparison;

const char *verdict_name(Verdict verdict);

// `count` is at least 1. `share` runs from 0 to 1; values between two samples are interpolated.
double quantile(const double *values, size_t count, double share);
double median(const double *values, size_t count);

// The interquartile range over the median.
double relative_spread(const double *values, size_t count);

// Compares positive times. The interval misses the true ratio with a chance of at most `alpha`.
// This one takes each side's logarithms as normal (Welch). With one time on a side, nothing is
// known: the interval is from 0 to infinity.
Comparison compare_unpaired(const double *times, size_t count, const double *baseline,
                            size_t baseline_count, double alpha);

// The same for times taken in rounds, `times[i]` beside `baseline[i]`. It assumes no distribution
// (Wilcoxon's signed ranks) and cancels drift of the machine. Rounds too few to reach `alpha` that
// way are compared unpaired.
Comparison compare_paired(const double *times, const double *baseline, size_t count, double alpha);
