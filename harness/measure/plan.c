#include "measure/plan.h"

#include "support/error.h"

static void entry_free(void *item) {
    PlanEntry *entry = item;
    g_free(entry->name);
    g_ptr_array_unref(entry->except);
    g_free(entry);
}

Plan *plan_new(const char *base, const char *rules_text) {
    Plan *plan = g_new(Plan, 1);
    *plan =
        (Plan){g_strdup(base), g_strdup(rules_text), g_ptr_array_new_with_free_func(entry_free)};
    return plan;
}

PlanEntry *plan_add(Plan *plan, const char *name) {
    PlanEntry *entry = g_new(PlanEntry, 1);
    *entry = (PlanEntry){.name = g_strdup(name),
                         .on_malloc = true,
                         .except = g_ptr_array_new_with_free_func(g_free)};
    g_ptr_array_add(plan->entries, entry);
    return entry;
}

void plan_free(Plan *plan) {
    g_free(plan->base);
    g_free(plan->rules_text);
    g_ptr_array_unref(plan->entries);
    g_free(plan);
}

static uint8_t unit_for(Routing *routing, const UnitSpec *spec) {
    for (uint8_t unit = 0; spec->strategy == STRATEGY_ZONE && unit < routing->unit_count; unit++) {
        if (routing->units[unit].strategy == STRATEGY_ZONE) {
            uint64_t *size = &routing->units[unit].parameters[ZONE_SIZE];
            *size = MAX(*size, spec->parameters[ZONE_SIZE]);
            return unit;
        }
    }
    routing->units[routing->unit_count] = *spec;
    return (uint8_t)routing->unit_count++;
}

static void route_entry(const PlanEntry *entry, const Subsystems *subsystems, uint32_t subsystem,
                        const Survey *survey, Routing *routing) {
    g_autoptr(GHashTable) except = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < entry->except->len; i++) {
        g_hash_table_add(except, entry->except->pdata[i]);
    }
    uint8_t unit = unit_for(routing, &entry->unit);
    for (uint32_t site = 0; site < routing->site_count; site++) {
        if (survey->sites[site].requests > 0 && subsystems->of_site[site] == subsystem &&
            !subsystems->ignored[site] &&
            !g_hash_table_contains(except,
                                   subsystems->origins->pdata[subsystems->origin_of_site[site]])) {
            bool planned = entry->lifetime != LIFETIME_UNDECLARED;
            routing->of_site[site] = (Route){
                unit, planned ? (uint8_t)entry->lifetime : subsystems->lifetimes[site], false};
        }
    }
}

bool plan_route(const Plan *plan, const Workload *workload, Routing *routing, GError **error) {
    Subsystems own = {0};
    const Subsystems *subsystems = &workload->subsystems;
    if (plan->rules_text != NULL && !g_str_equal(plan->rules_text, subsystems->rules_text)) {
        g_autoptr(Rules) rules = rules_parse(plan->rules_text, "the plan's rules", error);
        if (rules == NULL) {
            return false;
        }
        subsystems_assign(&own, workload->catalog, &workload->survey, rules);
        subsystems = &own;
    }
    for (guint i = 0; i < plan->entries->len; i++) {
        const PlanEntry *entry = plan->entries->pdata[i];
        guint subsystem;
        if (entry->on_malloc) {
            continue;
        }
        if (g_ptr_array_find_with_equal_func(subsystems->names, entry->name, g_str_equal,
                                             &subsystem)) {
            route_entry(entry, subsystems, subsystem, &workload->survey, routing);
        } else {
            notice("%s has no subsystem '%s', which the plan names", workload->name, entry->name);
        }
    }
    if (subsystems == &own) {
        subsystems_clear(&own);
    }
    return true;
}
