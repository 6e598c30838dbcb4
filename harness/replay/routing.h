// A plan laid over one workload: its units, and the unit that each site's requests are offered to.
#pragma once

#include "backends/backend.h"
#include "profile/workload.h"

#define NO_UNIT UINT8_MAX

typedef struct {
    uint8_t unit;     // or NO_UNIT, for the base allocator
    uint8_t lifetime; // a Lifetime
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

// Call once units and routes are set. Strategies are single-threaded, so this gives each unit the
// thread that uses it most, and takes from it the sites whose blocks pass between threads. It also
// drops units that have nothing to serve in this workload.
void routing_make_safe(Routing *routing, const Survey *survey);

// Whether two routings compile to the same op list.
bool routing_equal(const Routing *a, const Routing *b);
