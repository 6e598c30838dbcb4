// Decides whether a row of later results is worse than the same row of earlier ones.
#pragma once

#include <glib.h>
#include <jansson.h>
#include <stdbool.h>

typedef struct {
    double time; // as shares: 0.2 is 20%
    double memory;
    bool memory_only;
} Thresholds;

typedef struct {
    double before; // 0 if it was not compared
    double after;
    double limit; // of after over before
    bool regressed;
} Change;

typedef struct {
    const json_t *before; // NULL if only the later results have the row
    const json_t *after;  // NULL if only the earlier ones have it
    char *refusal;        // why the two cannot be compared, or NULL
    bool broke;           // it was ok, and is not
    Change time;
    Change memory;
} RowChange;

// Takes two `heapduel` objects, and returns an array of RowChange that points into them.
GArray *regression_find(const json_t *before, const json_t *after, Thresholds thresholds);
