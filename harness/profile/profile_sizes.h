// Counts one subsystem's sizes, in bounded memory.
#pragma once

#include "profile/profile.h"

enum { SMALL_SIZES = 1025 };

// Starts as all zeros.
typedef struct {
    uint64_t *small;   // by size; made once there are enough requests to repay it
    GHashTable *other; // size to count, for the first few thousand distinct ones
    uint64_t requests;
    uint64_t octaves[SIZE_OCTAVES]; // of those not in `small`
} SizeCounter;

void size_counter_add_slowly(SizeCounter *counter, uint64_t size);

static inline void size_counter_add(SizeCounter *counter, uint64_t size) {
    if (size < SMALL_SIZES && counter->small != NULL) {
        counter->small[size]++;
    } else {
        size_counter_add_slowly(counter, size);
    }
}

// Fills in the profile's sizes, and frees the counter's memory.
void size_counter_finish(SizeCounter *counter, SubsystemProfile *profile);
