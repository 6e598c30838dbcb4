// Every contender is a plan: strategies for some of the requests, over a base allocator.
#pragma once

#include "replay/base.h"
#include "replay/routing.h"

#define DEFAULT_CACHE_BUDGET (UINT64_C(128) << 20)

typedef struct {
    char *name; // as the user wrote it
    Base base;
    bool has_strategy; // one unit is offered every request
    UnitSpec unit;
    char *own_strategy; // the path of its shared object, for STRATEGY_OWN
} Contender;

// Reads one backend: ALLOCATOR, a library's path or STRATEGY[+BASE]. Each part may be followed by
// settings in brackets, as in "pool[size_limit=512]+jemalloc[MALLOC_CONF=tcache:false]".
Contender *contender_parse(const char *text, uint64_t cache_budget, GError **error);
void contender_free(Contender *contender);

// Reads backends separated by commas into an array of Contender. NULL gives every system allocator
// and, if `with_strategies`, every strategy.
GPtrArray *contender_parse_list(const char *list, bool with_strategies, uint64_t cache_budget,
                                GError **error);

// Sets a parameter by its name, within its limit.
bool unit_set_parameter(UnitSpec *unit, const char *name, uint64_t value, GError **error);

Routing *contender_route(const Contender *contender, Workload *workload, GError **error);
