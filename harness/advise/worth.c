#include "advise/worth.h"

const char *const aim_names[] = {"balanced", "speed", "memory", "frame", NULL};

static const double LEAST_OF_RUN_TIME = 0.01;
static const double LEAST_OF_ALLOCATOR_TIME = 0.05;
static const double LEAST_OF_MEMORY = 0.05;
static const double MOST_MEMORY_COST = 0.10;
static const double FEW_CHUNKS_BYTES = 192 << 10; // allowed however small the heap is
// Footprints move by a few pages from run to run, and no game minds a further megabyte.
static const double UNSURE_BYTES = 64 << 10;
static const double TRIFLING_BYTES = 1 << 20;
// A worst frame is clearly better at this ratio and, unless frames are the aim, this much shorter.
static const double CLEAR_FRAME_RATIO = 0.75;
static const double FELT_FRAME_NS = 500e3;
static const double SURE_FRAME_NS = 5e3;

static double default_time_threshold(double run_time_ns) {
    return run_time_ns > 0 ? LEAST_OF_RUN_TIME : LEAST_OF_ALLOCATOR_TIME;
}

Standard standard_for(Aim aim, double min_gain, double run_time_ns) {
    return (Standard){aim, min_gain >= 0 ? min_gain : default_time_threshold(run_time_ns),
                      min_gain >= 0 ? min_gain : LEAST_OF_MEMORY, run_time_ns};
}

double gain_saved_ns(const Gain *gain) {
    return gain->baseline_ns * (1 - gain->time.ratio);
}

double gain_time_share(const Gain *gain, const Standard *standard) {
    double whole =
        standard->run_time_ns > 0 ? standard->run_time_ns : gain->baseline_ns + gain->modelled_ns;
    return (gain_saved_ns(gain) + gain->modelled_ns) / whole;
}

static double memory_share(const Gain *gain) {
    return ABS(gain->saved_bytes) < UNSURE_BYTES
               ? 0
               : gain->saved_bytes / MAX(gain->baseline_bytes, UNSURE_BYTES);
}

bool gain_is_faster(const Gain *gain) {
    return gain->time.high < 1 + gain->modelled_ns / gain->baseline_ns;
}

bool gain_is_slower(const Gain *gain) {
    return gain->time.verdict == VERDICT_SLOWER &&
           gain->time.low > 1 + gain->modelled_ns / gain->baseline_ns;
}

static bool has_better_frames(const Gain *gain, const Standard *standard) {
    return gain->worst_ns < CLEAR_FRAME_RATIO * gain->baseline_worst_ns &&
           gain->baseline_worst_ns - gain->worst_ns >
               (standard->aim == AIM_FRAME ? SURE_FRAME_NS : FELT_FRAME_NS);
}

// Time and memory weigh as their default thresholds do.
static double balance(const Gain *gain, const Standard *standard) {
    bool trifling = gain->saved_bytes < 0 && gain->saved_bytes > -TRIFLING_BYTES;
    return gain_time_share(gain, standard) / default_time_threshold(standard->run_time_ns) +
           (trifling ? 0 : memory_share(gain) / LEAST_OF_MEMORY);
}

bool affordable(const Gain *gain, const Standard *standard, bool trades) {
    bool buys_loads = gain->modelled_ns > 0 && gain_is_faster(gain);
    bool lean =
        -gain->saved_bytes <= MAX(MOST_MEMORY_COST * gain->baseline_bytes, FEW_CHUNKS_BYTES) ||
        buys_loads;
    switch (standard->aim) {
    case AIM_MEMORY:
        return memory_share(gain) >= 0 && (trades || !gain_is_slower(gain));
    case AIM_BALANCED:
        return gain_is_slower(gain)
                   ? trades && memory_share(gain) > gain_saved_ns(gain) / -gain->baseline_ns / 4
                   : lean || balance(gain, standard) > 0;
    default:
        return lean && !gain_is_slower(gain);
    }
}

bool worth_it(const Gain *gain, const Standard *standard, bool trades) {
    bool held_up = gain->late_time.verdict != VERDICT_SLOWER || gain->modelled_ns > 0;
    bool faster =
        gain_is_faster(gain) && held_up && gain_time_share(gain, standard) >= standard->least_time;
    bool smaller = memory_share(gain) > 0 && memory_share(gain) >= standard->least_memory;
    bool smoother = has_better_frames(gain, standard);
    bool gains[] = {[AIM_BALANCED] = faster || smaller || smoother,
                    [AIM_SPEED] = faster,
                    [AIM_MEMORY] = smaller,
                    [AIM_FRAME] = smoother};
    return gains[standard->aim] && affordable(gain, standard, trades);
}

double gain_score(const Gain *gain, const Standard *standard) {
    double scores[] = {[AIM_BALANCED] = balance(gain, standard),
                       [AIM_SPEED] = gain_time_share(gain, standard),
                       [AIM_MEMORY] = gain->saved_bytes,
                       [AIM_FRAME] = gain->baseline_worst_ns - gain->worst_ns};
    return scores[standard->aim];
}
