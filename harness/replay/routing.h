// A plan laid over one workload: its units, and the unit that each site's requests are offered to.
#pragma once

#include "backends/backend.h"
#include "profile/workload.h"

#define NO_UNIT UINT8_MAX

typedef struct {
    uint8_t unit;     // or NO_UNIT, for the base allocator
    uint8_t lifetime; // a Lifetime
    bool unsafe;
} Route;

typedef struct {
    uint32_t unit_count;
    UnitSpec units[MAX_UNITS];
    uint32_t owner[MAX_UNITS]; // the one thread that may use the unit
    uint32_t site_count;
    Route *of_site;
} Routing;

// Sends everything to the base allocator, with the lifetimes that the workload declares.
Routing *routing_new(const Workload *workload);
void routing_free(Routing *routing);

// Call once units and routes are set. Drops the units that have nothing to serve in this workload.
// Strategies are single-threaded, so each unit gets the thread that would use it most, and a site
// is unsafe if a block that the unit would serve passes between threads.
bool routing_make_safe(Routing *routing, Workload *workload, GError **error);

// An event as its unit's strategy is asked about it.
static inline Request routing_request(Route route, const Event *event) {
    return (Request){event->kind, event->size + (event->kind == EVENT_STRING),
                     UINT64_C(1) << event->align_log2,
                     route.lifetime != LIFETIME_UNDECLARED ? route.lifetime : LIFETIME_LEVEL};
}

// Whether two routings compile to the same op list.
bool routing_equal(const Routing *a, const Routing *b);
