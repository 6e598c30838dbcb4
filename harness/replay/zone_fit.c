#include "replay/zone_fit.h"

#include "backends/unit.h"
#include "replay/ledger.h"

#define ZONE_SOURCES (BIT(SOURCE_ZONE_GLOBAL) | BIT(SOURCE_ZONE_LEVEL) | BIT(SOURCE_ZONE_TEMP))
#define ROOM (UINT64_C(1) << 60)

typedef struct {
    ZoneQuestion question;
    ZoneFit *fit;
    Ledger *ledger;
    Unit *unit;
    void **blocks; // by slot
    uint64_t events, frames;
    uint64_t outside_bytes;               // not counting caches
    uint64_t cache_budgets, cached_bytes; // the latter are those that the game holds
    uint64_t peak;
} Fitting;

static bool in_zone(Place place) {
    return (BIT(place.source) & ZONE_SOURCES) != 0;
}

static uint64_t *outside_count(Fitting *fitting, Place place) {
    return place.source == SOURCE_LRU ? &fitting->cached_bytes : &fitting->outside_bytes;
}

// Padding for a large alignment depends on where the real block happens to lie.
static uint64_t block_for(const Fitting *fitting, uint64_t peak) {
    uint64_t align = ledger_totals(fitting->ledger).largest_align;
    return whole_zone_pages(peak + (align > DEFAULT_ALIGN ? 2 * align : 0));
}

static void note_use(Fitting *fitting) {
    uint64_t outside = fitting->outside_bytes + MAX(fitting->cache_budgets, fitting->cached_bytes);
    ZoneFit *fit = fitting->fit;
    hd_zone_regions used = hd_zone_used(&fitting->unit->zone);
    hd_zone_regions *high = &g_array_index(fit->levels, hd_zone_regions, fit->levels->len - 1);
    *high = (hd_zone_regions){MAX(high->global, used.global), MAX(high->level, used.level),
                              MAX(high->temp, used.temp), MAX(high->outside, outside)};
    fitting->peak = MAX(fitting->peak, used.global + used.level + used.temp);
    fit->outside_bytes = MAX(fit->outside_bytes, outside);
    if (fitting->events <= fitting->question.early_events) {
        fit->early_bytes = fitting->peak;
    }
    if (fit->failing_event == 0 && fitting->question.budget != 0 &&
        MAX(block_for(fitting, fitting->peak), fitting->question.least_bytes) + fit->outside_bytes >
            fitting->question.budget) {
        fit->failing_event = fitting->events;
        fit->failing_frame = fitting->frames + 1;
        fit->failing_level = fit->levels->len - 1;
    }
}

static void *take(Fitting *fitting, const Event *event, Place place) {
    void *block = NULL;
    if (!in_zone(place)) {
        *outside_count(fitting, place) += event->size;
    } else if (event->kind == EVENT_STRING) {
        block = unit_take(fitting->unit, place.source, event->size + 1, 1, NULL);
    } else {
        uint64_t align = MAX(UINT64_C(1) << event->align_log2, DEFAULT_ALIGN);
        block = unit_take(fitting->unit, place.source, event->size, align, NULL);
    }
    return block;
}

static void give(Fitting *fitting, const Event *event, Place place, uint64_t size) {
    if (in_zone(place)) {
        unit_give(fitting->unit, place.source, fitting->blocks[event->slot], NULL,
                  size + (event->kind == EVENT_STRING));
    } else {
        *outside_count(fitting, place) -= size;
    }
}

static void resize(Fitting *fitting, const Event *event) {
    Place before;
    bool stays;
    Place after = ledger_resize(fitting->ledger, event, &before, &stays);
    if (!in_zone(before)) {
        give(fitting, event, before, event->old_size);
    }
    if (!stays || !in_zone(after)) {
        void *block = take(fitting, event, after);
        note_use(fitting);
        if (in_zone(before)) {
            give(fitting, event, before, event->old_size);
        }
        fitting->blocks[event->slot] = block;
    }
}

static void pass_mark(Fitting *fitting, EventOp mark) {
    Place recycled[MAX_UNITS * SOURCE_COUNT];
    for (size_t i = ledger_mark(fitting->ledger, mark, recycled); i-- > 0;) {
        if (in_zone(recycled[i])) {
            strategies[STRATEGY_ZONE]->recycle(fitting->unit, recycled[i].source);
        }
    }
    fitting->frames += mark == EVENT_FRAME;
    if (mark == EVENT_LEVEL) {
        g_array_set_size(fitting->fit->levels, fitting->fit->levels->len + 1);
        note_use(fitting);
    }
}

static bool add_events(void *context, const Event *events, size_t count) {
    Fitting *fitting = context;
    for (const Event *event = events; event < events + count; event++) {
        fitting->events += !event_is_mark(event);
        if (event_is_mark(event)) {
            pass_mark(fitting, event->op);
        } else if (event->op == EVENT_FREE) {
            give(fitting, event, ledger_release(fitting->ledger, event), event->size);
        } else if (event->op == EVENT_REALLOC) {
            resize(fitting, event);
        } else {
            fitting->blocks[event->slot] =
                take(fitting, event, ledger_request(fitting->ledger, event));
            note_use(fitting);
        }
    }
    return true;
}

bool zone_fit(Workload *workload, const Routing *routing, ZoneQuestion question, ZoneFit *fit,
              GError **error) {
    *fit = (ZoneFit){.levels = g_array_new(FALSE, TRUE, sizeof(hd_zone_regions))};
    g_array_set_size(fit->levels, 1);
    Unit unit;
    hd_zone_init(&unit.zone, &(hd_zone_config){.size = ROOM, .buffer = (void *)(uintptr_t)ROOM});
    g_autofree void **blocks = g_new0(void *, workload->survey.slots);
    Fitting fitting = {question, fit, ledger_new(routing, workload->survey.slots), &unit,
                       .blocks = blocks};
    for (const UnitSpec *spec = routing->units; spec < routing->units + routing->unit_count;
         spec++) {
        fitting.cache_budgets += spec->strategy == STRATEGY_LRU ? spec->parameters[LRU_BUDGET] : 0;
    }
    bool scanned = workload_scan(workload, "sizing the zone for", add_events, &fitting, error);
    fit->smallest_bytes = MAX(block_for(&fitting, fitting.peak), question.least_bytes);
    fit->early_bytes = block_for(&fitting, fit->early_bytes);
    ledger_free(fitting.ledger);
    hd_zone_destroy(&unit.zone);
    return scanned;
}
