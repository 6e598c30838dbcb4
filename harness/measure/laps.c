#include "measure/laps.h"

#include "measure/statistics.h"

static bool is_level(Lap lap) {
    return (lap & 1) != 0;
}

void laps_combine(Laps *laps, const Lap *taken, const uint64_t *ends, size_t marks, size_t runs) {
    laps->frames = g_array_new(FALSE, FALSE, sizeof(double));
    laps->frame_numbers = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    laps->level_loads = g_array_new(FALSE, FALSE, sizeof(double));
    g_autofree double *times = g_new(double, runs);
    uint64_t frames_ended = 0;
    for (size_t mark = 0; mark < marks; mark++) {
        bool last = mark + 1 == marks;
        for (size_t run = 0; run < runs; run++) {
            const Lap *lap = &taken[run * marks + mark];
            times[run] = (double)((last ? ends[run] : lap[1] >> 1) - (lap[0] >> 1));
        }
        double time = median(times, runs);
        frames_ended += !is_level(taken[mark]);
        if (is_level(taken[mark])) {
            g_array_append_val(laps->level_loads, time);
        } else if (!last && !is_level(taken[mark + 1])) {
            g_array_append_val(laps->frames, time);
            g_array_append_vals(laps->frame_numbers, &(uint64_t){frames_ended + 1}, 1);
        }
    }
}

void laps_clear(Laps *laps) {
    g_clear_pointer(&laps->frames, g_array_unref);
    g_clear_pointer(&laps->frame_numbers, g_array_unref);
    g_clear_pointer(&laps->level_loads, g_array_unref);
}
