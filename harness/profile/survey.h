// What one pass over a trace tells: its totals, and how each site and thread is used.
#pragma once

#include "trace/event.h"

#include <glib.h>

typedef struct {
    uint64_t requests;
    uint64_t bytes;
    uint64_t frees;
    uint64_t life; // the event numbers of its frees less those of its requests, modulo 2^64
} SiteUse;

typedef struct {
    uint64_t event; // events before the mark
    uint32_t name;
} LevelMark;

typedef struct {
    uint64_t events;                 // marks not counted
    uint64_t count[EVENT_LEVEL + 1]; // by EventOp
    uint64_t live_bytes;             // after the pass: at the end
    uint64_t peak_live_bytes;
    uint32_t slots;        // one more than the highest
    uint32_t thread_count; // those that made an event other than a mark
    SiteUse *sites;
    GArray *thread_events; // uint64_t, by thread
    GArray *levels;        // LevelMark
} Survey;

void survey_init(Survey *survey, uint32_t site_count);
void survey_add(Survey *survey, const Event *events, size_t count);
void survey_clear(Survey *survey);

// In events. A block that is never freed lives to the end. The site has made a request.
static inline double survey_mean_life(const Survey *survey, uint32_t site) {
    const SiteUse *use = &survey->sites[site];
    return (double)(use->life + (use->requests - use->frees) * (survey->events + 1)) /
           (double)use->requests;
}

// By how much an event changes the live bytes, modulo 2^64.
static inline uint64_t event_live_change(const Event *event) {
    switch (event->op) {
    case EVENT_REALLOC:
        return event->size - event->old_size;
    case EVENT_FREE:
        return 0 - event->size;
    default:
        return event_is_mark(event) ? 0 : event->size;
    }
}
