#include "measure/statistics.h"

#include <glib.h>
#include <math.h>
#include <stdlib.h>

const char *verdict_name(Verdict verdict) {
    return (const char *[]){"inconclusive", "tie", "faster", "slower"}[verdict];
}

static int ascending(const void *left, const void *right) {
    double a = *(const double *)left;
    double b = *(const double *)right;
    return (a > b) - (a < b);
}

double quantile(const double *values, size_t count, double share) {
    g_autofree double *sorted = g_memdup2(values, count * sizeof *values);
    qsort(sorted, count, sizeof *sorted, ascending);
    double place = share * (double)(count - 1);
    size_t below = (size_t)place;
    size_t above = MIN(below + 1, count - 1);
    return sorted[below] + (sorted[above] - sorted[below]) * (place - (double)below);
}

double median(const double *values, size_t count) {
    return quantile(values, count, 0.5);
}

double relative_spread(const double *values, size_t count) {
    return (quantile(values, count, 0.75) - quantile(values, count, 0.25)) / median(values, count);
}

static Comparison judge(double ratio, double log_low, double log_high) {
    Comparison result = {ratio, fmin(ratio, exp(log_low)), fmax(ratio, exp(log_high)),
                         VERDICT_INCONCLUSIVE};
    if (result.low >= 1 - TIE_MARGIN && result.high <= 1 + TIE_MARGIN) {
        result.verdict = VERDICT_TIE;
    } else if (result.high < 1 && ratio < 1 - TIE_MARGIN) {
        result.verdict = VERDICT_FASTER;
    } else if (result.low > 1 && ratio > 1 + TIE_MARGIN) {
        result.verdict = VERDICT_SLOWER;
    }
    return result;
}

// With t = sqrt(freedom) tan(angle), Student's density is proportional to cos(angle)^(freedom - 1),
// so its tail can be summed inward from a right angle.
static double student_critical_value(double freedom, double alpha) {
    enum { STEPS = 20000 };
    double step = G_PI_2 / STEPS;
    double half = sqrt(G_PI) / 2 * exp(lgamma(freedom / 2) - lgamma((freedom + 1) / 2));
    double wanted = alpha * half;
    double angle = G_PI_2;
    double slice = pow(cos(angle - step / 2), freedom - 1) * step;
    while (slice < wanted) {
        wanted -= slice;
        angle -= step;
        slice = pow(cos(angle - step / 2), freedom - 1) * step;
    }
    return sqrt(freedom) * tan(angle - step * wanted / slice);
}

typedef struct {
    double mean;
    double variance; // of the mean
} LogMean;

static LogMean log_mean(const double *values, size_t count) {
    LogMean result = {0, 1e-18};
    for (size_t i = 0; i < count; i++) {
        result.mean += log(values[i]) / (double)count;
    }
    for (size_t i = 0; i < count; i++) {
        result.variance += pow(log(values[i]) - result.mean, 2) / (double)(count * (count - 1));
    }
    return result;
}

Comparison compare_unpaired(const double *times, size_t count, const double *baseline,
                            size_t baseline_count, double alpha) {
    double ratio = median(times, count) / median(baseline, baseline_count);
    if (count < 2 || baseline_count < 2) {
        return judge(ratio, -INFINITY, INFINITY);
    }
    LogMean a = log_mean(times, count);
    LogMean b = log_mean(baseline, baseline_count);
    double variance = a.variance + b.variance;
    double freedom = pow(variance, 2) / (pow(a.variance, 2) / (double)(count - 1) +
                                         pow(b.variance, 2) / (double)(baseline_count - 1));
    double margin = student_critical_value(freedom, alpha) * sqrt(variance);
    return judge(ratio, a.mean - b.mean - margin, a.mean - b.mean + margin);
}

// How many rank sums, from 0 up, together have a chance of at most alpha / 2 when signs are random.
static size_t signed_rank_tail(size_t count, double alpha) {
    size_t middle = count * (count + 1) / 4;
    g_autofree double *chance = g_new0(double, middle + 1);
    chance[0] = 1;
    for (size_t rank = 1; rank <= count; rank++) {
        for (size_t sum = MIN(middle, rank * (rank + 1) / 2) + 1; sum-- > 0;) {
            chance[sum] = (chance[sum] + (sum >= rank ? chance[sum - rank] : 0)) / 2;
        }
    }
    size_t sums = 0;
    double tail = chance[0];
    while (tail <= alpha / 2) {
        tail += chance[++sums];
    }
    return sums;
}

Comparison compare_paired(const double *times, const double *baseline, size_t count, double alpha) {
    size_t tail = signed_rank_tail(count, alpha);
    if (tail == 0) {
        return compare_unpaired(times, count, baseline, count, alpha);
    }
    g_autofree double *averages = g_new(double, count *(count + 1) / 2);
    size_t total = 0;
    for (size_t i = 0; i < count; i++) {
        for (size_t j = i; j < count; j++) {
            averages[total++] = log(times[i] / baseline[i] * times[j] / baseline[j]) / 2;
        }
    }
    qsort(averages, total, sizeof *averages, ascending);
    return judge(median(times, count) / median(baseline, count), averages[tail - 1],
                 averages[total - tail]);
}
