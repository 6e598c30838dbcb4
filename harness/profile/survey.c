#include "profile/survey.h"

void survey_init(Survey *survey, uint32_t site_count) {
    *survey = (Survey){
        .sites = g_new0(SiteUse, site_count),
        .thread_events = g_array_new(FALSE, TRUE, sizeof(uint64_t)),
        .levels = g_array_new(FALSE, FALSE, sizeof(LevelMark)),
    };
}

static void add_block_event(Survey *survey, const Event *event) {
    if (event->thread >= survey->thread_events->len) {
        g_array_set_size(survey->thread_events, event->thread + 1);
    }
    survey->slots = MAX(survey->slots, event->slot + 1);
    uint64_t *thread_events = &g_array_index(survey->thread_events, uint64_t, event->thread);
    survey->thread_count += (*thread_events)++ == 0;
    survey->events++;
    SiteUse *site = &survey->sites[event->site];
    if (event_is_request(event)) {
        site->requests++;
        site->bytes += event->size;
        site->life -= survey->events;
    } else if (event->op == EVENT_FREE) {
        site->frees++;
        site->life += survey->events;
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
}
