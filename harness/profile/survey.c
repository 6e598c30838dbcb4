#include "profile/survey.h"

void survey_init(Survey *survey, uint32_t site_count) {
    *survey = (Survey){
        .sites = g_new0(SiteUse, site_count),
        .thread_events = g_array_new(FALSE, TRUE, sizeof(uint64_t)),
        .levels = g_array_new(FALSE, FALSE, sizeof(LevelMark)),
        .slot_thread = g_array_new(FALSE, FALSE, sizeof(uint32_t)),
    };
}

static void add_request(SiteUse *site, const Event *event) {
    site->requests++;
    site->bytes += event->size;
    if (site->lead == 0) { // Boyer and Moore's majority vote
        site->thread = event->thread;
    }
    site->lead += site->thread == event->thread ? 1 : UINT64_MAX;
}

static void add_block_event(Survey *survey, const Event *event) {
    if (event->thread >= survey->thread_events->len) {
        g_array_set_size(survey->thread_events, event->thread + 1);
    }
    if (event->slot >= survey->slots) {
        survey->slots = event->slot + 1;
        g_array_set_size(survey->slot_thread, survey->slots);
    }
    uint64_t *thread_events = &g_array_index(survey->thread_events, uint64_t, event->thread);
    uint32_t *requester = &g_array_index(survey->slot_thread, uint32_t, event->slot);
    survey->thread_count += (*thread_events)++ == 0;
    survey->events++;
    SiteUse *site = &survey->sites[event->site];
    if (event_is_request(event)) {
        add_request(site, event);
        site->life -= survey->events;
        *requester = event->thread;
    } else {
        site->crosses_threads |= *requester != event->thread;
        if (event->op == EVENT_FREE) {
            site->frees++;
            site->life += survey->events;
        }
    }
    survey->live_bytes += event_live_change(event);
    survey->peak_live_bytes = MAX(survey->peak_live_bytes, survey->live_bytes);
}

void survey_add(Survey *survey, const Event *events, size_t count) {
    for (const Event *event = events; event < events + count; event++) {
        survey->count[event->op]++;
        if (!event_is_mark(event)) {
            add_block_event(survey, event);
        } else if (event->op == EVENT_LEVEL) {
            g_array_append_vals(survey->levels, &(LevelMark){survey->events, event->key}, 1);
        }
    }
}

void survey_clear(Survey *survey) {
    g_clear_pointer(&survey->sites, g_free);
    g_clear_pointer(&survey->thread_events, g_array_unref);
    g_clear_pointer(&survey->levels, g_array_unref);
    g_clear_pointer(&survey->slot_thread, g_array_unref);
}
