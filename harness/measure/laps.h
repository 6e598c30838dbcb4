// Allocator time in each frame and each level load.
#pragma once

#include "replay/job.h"

#include <glib.h>

// Arrays of double, in nanoseconds; NULL if no laps were taken. A load runs from a level mark to
// the next mark. A frame runs from the mark before it, unless that is a level's: then it is that
// load. What comes before the first mark is start-up, and is neither.
typedef struct {
    GArray *frames;
    GArray *frame_numbers; // uint64_t, counted from 1
    GArray *level_loads;
} Laps;

// Takes each stretch's median over the runs, so that one disturbance does not make a worst frame.
// `taken` has `marks` laps for each run, and `ends` each run's whole time.
void laps_combine(Laps *laps, const Lap *taken, const uint64_t *ends, size_t marks, size_t runs);
void laps_clear(Laps *laps);
