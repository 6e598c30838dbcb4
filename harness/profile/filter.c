#include "profile/filter.h"

Filter *filter_new(Start start, const bool *sites) {
    if (start.unit == START_AT_ONCE && sites == NULL) {
        return NULL;
    }
    Filter *filter = g_new(Filter, 1);
    *filter = (Filter){
        .start = start,
        .sites = sites,
        .started = start.unit == START_AT_ONCE,
        .marks = start.unit == START_AT_FRAME, // the first frame has no mark before it
        .slots = g_array_new(false, true, sizeof(bool)),
    };
    id_map_init(&filter->threads);
    id_map_init(&filter->keys[0]);
    id_map_init(&filter->keys[1]);
    return filter;
}

void filter_free(Filter *filter) {
    g_array_unref(filter->slots);
    id_map_destroy(&filter->threads);
    id_map_destroy(&filter->keys[0]);
    id_map_destroy(&filter->keys[1]);
    g_free(filter);
}

static bool has_started(Filter *filter, const Event *event) {
    if (filter->start.unit == START_AT_SECOND) {
        return (double)event->time_us >= filter->start.number * 1e6;
    }
    filter->marks +=
        event->op == (filter->start.unit == START_AT_LEVEL ? EVENT_LEVEL : EVENT_FRAME);
    return (double)filter->marks >= filter->start.number;
}

static bool is_left_out(Filter *filter, const Event *event) {
    if (event->slot >= filter->slots->len) {
        g_array_set_size(filter->slots, event->slot + 1);
    }
    bool *left_out = &g_array_index(filter->slots, bool, event->slot);
    if (event_is_request(event)) {
        *left_out = !filter->started || (filter->sites != NULL && filter->sites[event->site]);
    }
    return *left_out;
}

size_t filter_apply(Filter *filter, Event *events, size_t count) {
    size_t kept = 0;
    for (Event *event = events; event < events + count; event++) {
        filter->started = filter->started || has_started(filter, event);
        if (!event_is_mark(event)) {
            if (is_left_out(filter, event)) {
                continue;
            }
            filter->thread = id_map_number(&filter->threads, event->thread);
            if (event->op == EVENT_STRING || event->op == EVENT_RESOURCE) {
                event->key = id_map_number(&filter->keys[event->op - EVENT_STRING], event->key);
            }
        }
        event->thread = filter->thread;
        events[kept++] = *event;
    }
    return kept;
}
