// Google Benchmark, behind C.
#pragma once

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

// Called once a repetition with the benchmark's index. Returns its time in nanoseconds.
typedef double (*GbenchTrial)(void *context, size_t index);

// Runs each of `count` benchmarks once, in random order.
void gbench_round(size_t count, GbenchTrial trial, void *context);

// Google Benchmark's JSON, with its aggregates, for times that were taken earlier. Benchmark `i`
// is named by that number, and has `counts[i]` of them, in nanoseconds. The caller frees the text.
char *gbench_json(size_t count, const double *const *times, const size_t *counts);

#ifdef __cplusplus
}
#endif
