#include "replay/routing.h"

#include <string.h>

Routing *routing_new(const Workload *workload) {
    Routing *routing = g_new0(Routing, 1);
    routing->site_count = catalog_site_count(workload->catalog);
    routing->of_site = g_new(Route, routing->site_count);
    for (uint32_t site = 0; site < routing->site_count; site++) {
        routing->of_site[site] = (Route){NO_UNIT, workload->subsystems.lifetimes[site], false};
    }
    return routing;
}

void routing_free(Routing *routing) {
    g_free(routing->of_site);
    g_free(routing);
}

static bool has_work(const UnitSpec *unit, const Survey *survey) {
    for (unsigned kind = EVENT_ALLOC; kind <= EVENT_RESOURCE; kind++) {
        if (survey->count[kind] > 0 && (strategies[unit->strategy]->kinds & BIT(kind)) != 0) {
            return true;
        }
    }
    return false;
}

static void drop_idle_units(Routing *routing, const Survey *survey) {
    uint8_t renumbered[NO_UNIT + 1];
    memset(renumbered, NO_UNIT, sizeof renumbered);
    uint8_t kept = 0;
    for (uint32_t unit = 0; unit < routing->unit_count; unit++) {
        if (has_work(&routing->units[unit], survey)) {
            routing->units[kept] = routing->units[unit];
            renumbered[unit] = kept++;
        }
    }
    routing->unit_count = kept;
    for (uint32_t site = 0; site < routing->site_count; site++) {
        routing->of_site[site].unit = renumbered[routing->of_site[site].unit];
    }
}

// Boyer and Moore's majority vote.
typedef struct {
    uint32_t thread;
    uint64_t lead;
    uint64_t requests;
} Vote;

typedef struct {
    uint32_t thread;
    bool served;
} Holder;

typedef struct {
    Routing *routing;
    Vote *votes;     // by site
    Holder *holders; // by slot
} Watch;

static bool watch_threads(void *context, const Event *events, size_t count) {
    Watch *watch = context;
    for (const Event *event = events; event < events + count; event++) {
        Route *route = event_is_mark(event) ? NULL : &watch->routing->of_site[event->site];
        if (route == NULL || route->unit == NO_UNIT) {
            continue;
        }
        Holder *holder = &watch->holders[event->slot];
        route->unsafe |=
            !event_is_request(event) && holder->served && holder->thread != event->thread;
        if (event->op != EVENT_FREE) {
            const UnitSpec *unit = &watch->routing->units[route->unit];
            Request request = routing_request(*route, event);
            Source source = strategies[unit->strategy]->place(unit, &request, &(unsigned){0});
            *holder = (Holder){event->thread, source != SOURCE_BASE};
            Vote *vote = &watch->votes[event->site];
            if (holder->served) {
                vote->thread = vote->lead == 0 ? event->thread : vote->thread;
                vote->lead = vote->thread == event->thread ? vote->lead + 1 : vote->lead - 1;
                vote->requests++;
            }
        }
    }
    return true;
}

static uint32_t busiest_thread(const Watch *watch, uint32_t unit, uint32_t threads) {
    g_autofree uint64_t *requests = g_new0(uint64_t, threads);
    uint32_t busiest = 0;
    for (uint32_t site = 0; site < watch->routing->site_count; site++) {
        Route route = watch->routing->of_site[site];
        Vote vote = watch->votes[site];
        if (route.unit == unit && !route.unsafe) {
            requests[vote.thread] += (vote.requests + vote.lead) / 2;
            busiest = requests[vote.thread] > requests[busiest] ? vote.thread : busiest;
        }
    }
    return busiest;
}

bool routing_make_safe(Routing *routing, Workload *workload, GError **error) {
    const Survey *survey = &workload->survey;
    drop_idle_units(routing, survey);
    if (routing->unit_count == 0 || survey->thread_events->len < 2) {
        return true;
    }
    g_autofree Vote *votes = g_new0(Vote, routing->site_count);
    g_autofree Holder *holders = g_new0(Holder, survey->slots);
    Watch watch = {routing, votes, holders};
    if (!workload_scan(workload, "following threads in", watch_threads, &watch, error)) {
        return false;
    }
    for (uint32_t unit = 0; unit < routing->unit_count; unit++) {
        routing->owner[unit] = busiest_thread(&watch, unit, survey->thread_events->len);
    }
    return true;
}

bool routing_equal(const Routing *a, const Routing *b) {
    return a->unit_count == b->unit_count &&
           (a->unit_count == 0 ||
            (memcmp(a->units, b->units, a->unit_count * sizeof *a->units) == 0 &&
             memcmp(a->of_site, b->of_site, a->site_count * sizeof *a->of_site) == 0));
}
