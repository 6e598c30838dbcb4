#include "measure/layout_plan.h"

#include <string.h>

// A level's own blocks are those made between its mark and the next. Its drop is the low point of
// the live bytes between their peak and that of the next level's, once an eighth is freed.
typedef struct {
    uint64_t own_bytes;
    uint64_t peak_bytes;
    Drop low; // so far; its `event` is 0 for none
} Level;

typedef struct {
    GArray *drops;
    uint32_t *level_of_slot;
    uint32_t number; // of the present level; 0 during start-up
    uint64_t events;
    uint64_t live_bytes;
    Level present;
    Level last;
    Drop last_drop; // the last level's low point before the present one's peak
    uint64_t last_end;
} Search;

static void close_last_level(Search *search) {
    Drop drop = search->present.peak_bytes > 0 ? search->last_drop : search->last.low;
    if (search->number >= 2 && drop.event != 0) {
        drop.level = search->number - 1;
        drop.level_end = search->last_end;
        g_array_append_val(search->drops, drop);
    }
}

static void start_level(Search *search) {
    close_last_level(search);
    search->number++;
    search->last = search->present;
    search->last_end = search->events;
    search->present = (Level){0};
}

static void follow(const Search *search, Level *level) {
    if (level->peak_bytes > 0 && level->own_bytes * 8 <= level->peak_bytes * 7 &&
        (level->low.event == 0 || search->live_bytes < level->low.live_bytes)) {
        level->low = (Drop){.event = search->events, .live_bytes = search->live_bytes};
    }
}

static void add_block_event(Search *search, const Event *event) {
    uint32_t *level = &search->level_of_slot[event->slot];
    *level = event->op == EVENT_FREE || event->op == EVENT_REALLOC ? *level : search->number;
    uint64_t change = event_live_change(event);
    search->events++;
    search->live_bytes += change;
    search->present.own_bytes += *level == search->number ? change : 0;
    search->last.own_bytes += *level + 1 == search->number ? change : 0;
    follow(search, &search->last);
    if (search->present.own_bytes > search->present.peak_bytes) {
        search->present.peak_bytes = search->present.own_bytes;
        search->present.low = (Drop){0};
        search->last_drop = search->last.low;
    }
    follow(search, &search->present);
}

static bool add_events(void *context, const Event *events, size_t count) {
    for (const Event *event = events; event < events + count; event++) {
        if (event->op == EVENT_LEVEL) {
            start_level(context);
        } else if (!event_is_mark(event)) {
            add_block_event(context, event);
        }
    }
    return true;
}

static bool find_drops(Workload *workload, GArray *drops, GError **error) {
    g_autofree uint32_t *levels = g_new0(uint32_t, workload->survey.slots);
    Search search = {.drops = drops, .level_of_slot = levels};
    bool scanned = workload_scan(workload, "finding the levels' ends", add_events, &search, error);
    close_last_level(&search);
    return scanned;
}

Layout *layout_plan(Workload *workload, GError **error) {
    const Survey *survey = &workload->survey;
    const Subsystems *subsystems = &workload->subsystems;
    g_autoptr(GArray) drops = g_array_new(FALSE, FALSE, sizeof(Drop));
    if (survey->levels->len >= 2 && !find_drops(workload, drops, error)) {
        return NULL;
    }
    Layout head = {.drop_count = drops->len,
                   .origin_count = subsystems->origins->len + subsystems->names->len,
                   .subsystem_count = MAX(subsystems->names->len, 1),
                   .site_count = catalog_site_count(workload->catalog)};
    head.size = sizeof head + head.drop_count * sizeof(Drop) + head.origin_count * sizeof(Pin) +
                head.subsystem_count * sizeof(Spread) + head.site_count * sizeof(SiteOwner);
    Layout *layout = memcpy(g_malloc0(head.size), &head, sizeof head);
    if (drops->len > 0) {
        layout->first_level = g_array_index(survey->levels, LevelMark, 0).event;
        memcpy(layout->drops, drops->data, drops->len * sizeof(Drop));
    }
    for (uint32_t site = 0; site < head.site_count; site++) {
        if (survey->sites[site].requests > 0) {
            uint32_t subsystem = subsystems->of_site[site];
            uint32_t origin = subsystems->origin_of_site[site];
            layout_owners(layout)[site] =
                (SiteOwner){subsystem, origin != 0 ? origin : subsystems->origins->len + subsystem};
        }
    }
    return layout;
}
