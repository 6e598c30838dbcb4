// A plan: a strategy for each subsystem, over one base allocator. docs/advice.md has the file's
// fields.
#pragma once

#include "replay/routing.h"

enum { PLAN_FORMAT = 1 };

typedef struct {
    char *name;
    bool on_malloc;    // if so, the rest does not apply
    UnitSpec unit;     // zone entries share one block, as large as the largest asks for
    Lifetime lifetime; // undeclared: as the trace or the rules say
    GPtrArray *except; // the origins that stay on malloc
} PlanEntry;

typedef struct {
    char *base;
    char *rules_text; // NULL: the subsystems are the workload's own
    GPtrArray *entries;
} Plan;

Plan *plan_new(const char *base, const char *rules_text);
// Adds an entry that is on malloc.
PlanEntry *plan_add(Plan *plan, const char *name);
void plan_free(Plan *plan);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Plan, plan_free)

// `path` is for messages. A cache without a budget gets `cache_budget`.
Plan *plan_from_json(const json_t *json, const char *path, uint64_t cache_budget, GError **error);
json_t *plan_json(const Plan *plan);

// Sets the units and routes of a new routing.
bool plan_route(const Plan *plan, const Workload *workload, Routing *routing, GError **error);

// Sets a parameter by its name, within its limit.
bool unit_set_parameter(UnitSpec *unit, const char *name, uint64_t value, GError **error);
// The parameters that are set, as results and plans give them.
json_t *unit_parameters_json(const UnitSpec *unit);
