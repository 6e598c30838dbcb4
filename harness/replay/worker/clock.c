#include "replay/worker/clock.h"

#include "replay/worker/worker.h"

#include <dlfcn.h>
#include <string.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#define BILLION UINT64_C(1000000000)

// Allocators ask the time before main, when dlsym may not be called.
static int ask_kernel(clockid_t clock, struct timespec *time) {
    return (int)syscall(SYS_clock_gettime, clock, time);
}

static int (*real_clock)(clockid_t, struct timespec *) = ask_kernel;
static uint64_t origins[CLOCK_BOOTTIME + 1]; // 0 for a clock that is left alone
static _Atomic uint64_t game_nanoseconds;
static uint64_t started;

static uint64_t read_clock(clockid_t clock) {
    struct timespec time;
    real_clock(clock, &time);
    return (uint64_t)time.tv_sec * BILLION + (uint64_t)time.tv_nsec;
}

static struct timespec to_timespec(uint64_t nanoseconds) {
    return (struct timespec){(time_t)(nanoseconds / BILLION), (long)(nanoseconds % BILLION)};
}

// The real clock is always read, so that asking costs what it would in the game.
int clock_gettime(clockid_t clock, struct timespec *time) {
    int status = real_clock(clock, time);
    if (clock >= 0 && clock <= CLOCK_BOOTTIME && origins[clock] != 0) {
        *time = to_timespec(origins[clock] + game_nanoseconds);
    }
    return status;
}

uint64_t real_nanoseconds(void) {
    return read_clock(CLOCK_MONOTONIC);
}

void game_clock_start(void) {
    static const clockid_t wall_clocks[] = {CLOCK_REALTIME,         CLOCK_REALTIME_COARSE,
                                            CLOCK_MONOTONIC,        CLOCK_MONOTONIC_RAW,
                                            CLOCK_MONOTONIC_COARSE, CLOCK_BOOTTIME};
    void *function = dlsym(RTLD_NEXT, "clock_gettime");
    memcpy(&real_clock, &function, sizeof function);
    for (size_t i = 0; i < sizeof wall_clocks / sizeof *wall_clocks && !shared->job.paced; i++) {
        origins[wall_clocks[i]] = read_clock(wall_clocks[i]);
    }
    started = real_nanoseconds();
}

void game_clock_set(uint64_t microseconds) {
    atomic_store_explicit(&game_nanoseconds, microseconds * 1000, memory_order_relaxed);
    while (shared->job.paced && real_nanoseconds() < started + game_nanoseconds) {
        uint64_t soon = real_nanoseconds() + BILLION;
        uint64_t due = started + game_nanoseconds;
        struct timespec wake = to_timespec(due < soon ? due : soon);
        clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &wake, NULL);
        shared->heartbeat++;
    }
}
