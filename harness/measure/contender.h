// Every contender is a plan: strategies for some of the requests, over a base allocator.
#pragma once

#include "measure/plan.h"
#include "replay/base.h"
#include "replay/routing.h"

#define DEFAULT_CACHE_BUDGET (UINT64_C(128) << 20)

typedef struct {
    char *name; // as the user wrote it
    Base base;
    bool has_strategy; // from the plan, or else `unit` is offered every request
    Plan *plan;
    UnitSpec unit;
    char *own_strategy; // the path of its shared object, for STRATEGY_OWN
} Contender;

// Reads one backend: ALLOCATOR, a library's or a plan's path, or STRATEGY[+BASE]. Each part may be
// followed by settings in brackets, as in
// "pool[size_limit=512]+jemalloc[MALLOC_CONF=tcache:false]".
Contender *contender_parse(const char *text, uint64_t cache_budget, GError **error);
// Takes over the plan.
Contender *contender_of_plan(const char *name, Plan *plan, GError **error);
void contender_free(Contender *contender);

// Reads backends separated by commas into an array of Contender. NULL gives every system allocator
// and, if `with_strategies`, every strategy.
GPtrArray *contender_parse_list(const char *list, bool with_strategies, uint64_t cache_budget,
                                GError **error);

Routing *contender_route(const Contender *contender, Workload *workload, GError **error);
