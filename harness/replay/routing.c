#include "replay/routing.h"

#include <string.h>

Routing *routing_new(const Workload *workload) {
    Routing *routing = g_new0(Routing, 1);
    routing->site_count = catalog_site_count(workload->catalog);
    routing->of_site = g_new(Route, routing->site_count);
    for (uint32_t site = 0; site < routing->site_count; site++) {
        routing->of_site[site] = (Route){NO_UNIT, workload->subsystems.lifetimes[site]};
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

static uint32_t busiest_thread(const Routing *routing, uint8_t unit, const Survey *survey) {
    g_autofree uint64_t *votes = g_new0(uint64_t, survey->thread_events->len + 1);
    uint32_t busiest = 0;
    for (uint32_t site = 0; site < routing->site_count; site++) {
        const SiteUse *use = &survey->sites[site];
        if (routing->of_site[site].unit == unit && !use->crosses_threads && use->requests > 0) {
            votes[use->thread] += (use->requests + use->lead) / 2;
            busiest = votes[use->thread] > votes[busiest] ? use->thread : busiest;
        }
    }
    return busiest;
}

void routing_make_safe(Routing *routing, const Survey *survey) {
    uint8_t renumbered[NO_UNIT + 1];
    memset(renumbered, NO_UNIT, sizeof renumbered);
    uint8_t kept = 0;
    for (uint32_t unit = 0; unit < routing->unit_count; unit++) {
        if (has_work(&routing->units[unit], survey)) {
            routing->units[kept] = routing->units[unit];
            routing->owner[kept] = busiest_thread(routing, (uint8_t)unit, survey);
            renumbered[unit] = kept++;
        }
    }
    routing->unit_count = kept;
    for (uint32_t site = 0; site < routing->site_count; site++) {
        Route *route = &routing->of_site[site];
        route->unit = survey->sites[site].crosses_threads ? NO_UNIT : renumbered[route->unit];
    }
}

bool routing_equal(const Routing *a, const Routing *b) {
    return a->unit_count == b->unit_count &&
           (a->unit_count == 0 ||
            (memcmp(a->units, b->units, a->unit_count * sizeof *a->units) == 0 &&
             memcmp(a->of_site, b->of_site, a->site_count * sizeof *a->of_site) == 0));
}
