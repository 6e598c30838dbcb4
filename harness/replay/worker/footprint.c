#include "replay/worker/footprint.h"

#include "replay/resident.h"
#include "replay/worker/worker.h"

#include <fcntl.h>

// The footprint is read each time this share of the peak live bytes has been asked for or freed,
// and at least once in so many events.
enum { READINGS_A_PEAK = 1024, LEAST_STEP_BYTES = 4096, MOST_EVENTS_UNREAD = 1024 };
// Under this, the quick reading's error would show, so a new peak is confirmed by the exact one.
enum { EXACT_BELOW_BYTES = 16 << 20 };

static int statm;
static int smaps_rollup;
static uint64_t step_bytes;
static uint64_t step_events;
static uint64_t bytes_unread;
static uint64_t last_event;
static uint64_t highest_quick;
static bool seen_live_peak;

void footprint_start(void) {
    statm = open("/proc/self/statm", O_RDONLY);
    smaps_rollup = open("/proc/self/smaps_rollup", O_RDONLY);
    if (statm < 0 || smaps_rollup < 0) {
        worker_fail_errno("cannot read the footprint from /proc");
    }
    const ListShape *shape = &shared->job.shape;
    step_bytes = shape->peak_live_bytes / READINGS_A_PEAK + LEAST_STEP_BYTES;
    step_events = shape->events / TIMELINE_POINTS;
    step_events = step_events < MOST_EVENTS_UNREAD ? step_events : MOST_EVENTS_UNREAD;
    resident_exact(smaps_rollup); // once unheeded, to touch the stack that reading needs
    // A huge page that start-up has touched is mostly room for the blocks to come.
    shared->report.start_up_bytes =
        resident_exact(smaps_rollup) - resident_in_huge_pages(smaps_rollup);
}

static uint64_t above_start(uint64_t resident) {
    uint64_t start = shared->report.start_up_bytes;
    return resident > start ? resident - start : 0;
}

static Reading take_reading(const Reading *now, bool exact) {
    const Job *job = &shared->job;
    MemoryReport *memory = &shared->report.memory;
    Reading reading = *now;
    reading.footprint_bytes = above_start(resident_quick(statm));
    bool rises = reading.footprint_bytes > highest_quick;
    highest_quick = rises ? reading.footprint_bytes : highest_quick;
    if (exact || (rises && reading.footprint_bytes < EXACT_BELOW_BYTES)) {
        reading.footprint_bytes = above_start(resident_exact(smaps_rollup));
    }
    if (reading.footprint_bytes > job->memory_cap) {
        worker_fail(OUTCOME_OVER_CAP, "over the cap");
    }
    if ((exact || rises) && reading.footprint_bytes >= memory->peak.footprint_bytes) {
        memory->peak = reading;
    }
    Reading *point = &memory->timeline[now->event * TIMELINE_POINTS / (job->shape.events + 1)];
    if (reading.footprint_bytes > point->footprint_bytes ||
        (reading.footprint_bytes == point->footprint_bytes &&
         reading.live_bytes >= point->live_bytes)) {
        *point = reading;
    }
    bytes_unread = 0;
    last_event = now->event;
    shared->heartbeat++;
    return reading;
}

static bool is_due(const Reading *now) {
    return bytes_unread >= step_bytes || now->event - last_event > step_events;
}

bool footprint_after_request(const Reading *now, uint64_t size) {
    bytes_unread += size;
    bool at_live_peak = !seen_live_peak && now->live_bytes == shared->job.shape.peak_live_bytes;
    seen_live_peak |= at_live_peak;
    if (at_live_peak) {
        shared->report.memory.at_live_peak = take_reading(now, true);
    } else if (is_due(now)) {
        take_reading(now, false);
    }
    return at_live_peak;
}

void footprint_before_release(const Reading *now, uint64_t size) {
    if (is_due(now)) {
        take_reading(now, false);
    }
    bytes_unread += size;
}

uint64_t footprint_read(bool exact) {
    uint64_t quick = above_start(resident_quick(statm));
    return exact || quick < EXACT_BELOW_BYTES ? above_start(resident_exact(smaps_rollup)) : quick;
}

void footprint_finish(const Reading *now) {
    shared->report.memory.end = take_reading(now, true);
}
