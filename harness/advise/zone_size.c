#include "advise/zone_size.h"

static bool fit_zone(Advice *advice, Workload *workload, ZoneFit *fit, GError **error) {
    Plan *plan = advice_plan(advice, advice->base);
    for (guint i = plan->entries->len; i-- > 0;) {
        const char *name = ((PlanEntry *)plan->entries->pdata[i])->name;
        if (!g_ptr_array_find_with_equal_func(workload->subsystems.names, name, g_str_equal,
                                              NULL)) {
            g_ptr_array_remove_index(plan->entries, i);
        }
    }
    Contender *contender = contender_of_plan("a plan", plan, NULL);
    Routing *routing = contender_route(contender, workload, error);
    contender_free(contender);
    if (routing == NULL) {
        return false;
    }
    bool measured = workload == advice->evidence.measured;
    ZoneQuestion question = {measured ? advice->evidence.early_events : UINT64_MAX,
                             advice->options.memory_budget};
    bool fitted = zone_fit(workload, routing, question, fit, error);
    routing_free(routing);
    return fitted;
}

static bool has_zone(const Advice *advice) {
    for (guint i = 0; i < advice->subjects->len; i++) {
        const Candidate *choice = subject_at(advice, i)->choice;
        if (choice != NULL && choice->unit.strategy == STRATEGY_ZONE) {
            return true;
        }
    }
    return false;
}

// The zone gets headroom over the sizing part, or over the rest if that would not have been enough.
bool size_zone(Advice *advice, GError **error) {
    g_clear_pointer(&advice->zone.levels, g_array_unref);
    uint64_t budget = advice->options.memory_budget;
    uint64_t early = 0;
    for (guint i = 0; (budget != 0 || has_zone(advice)) && i < advice->evidence.workloads->len;
         i++) {
        ZoneFit fit = {0};
        bool fitted = fit_zone(advice, advice->evidence.workloads->pdata[i], &fit, error);
        early = MAX(early, fit.early_bytes);
        if (fitted &&
            (advice->zone.levels == NULL || fit.smallest_bytes > advice->zone.smallest_bytes)) {
            ZoneFit smaller = advice->zone;
            advice->zone = fit;
            fit = smaller;
        }
        g_clear_pointer(&fit.levels, g_array_unref);
        if (!fitted) {
            return false;
        }
    }
    uint64_t smallest = advice->zone.smallest_bytes;
    uint64_t size =
        (uint64_t)(HEADROOM *
                   (double)(HEADROOM * (double)early >= (double)smallest ? early : smallest));
    if (budget != 0) {
        size =
            MIN(size, (budget - MIN(budget, advice->zone.outside_bytes)) / ZONE_PAGE * ZONE_PAGE);
    }
    for (guint i = 0; i < advice->subjects->len; i++) {
        Candidate *choice = (Candidate *)subject_at(advice, i)->choice;
        if (choice != NULL && choice->unit.strategy == STRATEGY_ZONE) {
            choice->unit.parameters[ZONE_SIZE] = MAX(whole_zone_pages(size), smallest);
        }
    }
    return true;
}
