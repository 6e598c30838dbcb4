// Whether a measured gain is worth a programmer's time, under the user's aim.
#pragma once

#include "advise/subject.h"

typedef enum { AIM_BALANCED, AIM_SPEED, AIM_MEMORY, AIM_FRAME } Aim;

extern const char *const aim_names[]; // NULL-terminated

typedef struct {
    Aim aim;
    double least_time;   // a share of the run time or, without a clock, of the allocator's time
    double least_memory; // a share of the footprint
    double run_time_ns;  // 0 without a clock
} Standard;

// `min_gain` is a share, or negative for the defaults.
Standard standard_for(Aim aim, double min_gain, double run_time_ns);

double gain_saved_ns(const Gain *gain); // measured
// Measured and modelled time together, as a share of what `least_time` is a share of.
double gain_time_share(const Gain *gain, const Standard *standard);
bool gain_is_faster(const Gain *gain);
bool gain_is_slower(const Gain *gain);

// `trades` is for strings and caches, which exist to trade time against memory.
bool worth_it(const Gain *gain, const Standard *standard, bool trades);
// Its costs are acceptable, whatever it gains.
bool affordable(const Gain *gain, const Standard *standard, bool trades);
// Higher is better.
double gain_score(const Gain *gain, const Standard *standard);
