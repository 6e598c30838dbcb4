#include "advise/zone_size.h"

static bool fit_zone(Advice *advice, Workload *workload, uint64_t least_bytes, ZoneFit *fit,
                     GError **error) {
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
                             advice->options.memory_budget, least_bytes};
    bool fitted = zone_fit(workload, routing, question, fit, error);
    routing_free(routing);
    return fitted;
}

static Subject *find_choice(const Advice *advice, StrategyId strategy) {
    for (guint i = advice->subjects->len; i-- > 0;) {
        const Candidate *choice = subject_at(advice, i)->choice;
        if (choice != NULL && choice->unit.strategy == strategy) {
            return subject_at(advice, i);
        }
    }
    return NULL;
}

static bool needs_more(const ZoneFit *a, const ZoneFit *b) {
    return a->smallest_bytes != b->smallest_bytes ? a->smallest_bytes > b->smallest_bytes
                                                  : a->outside_bytes > b->outside_bytes;
}

// Keeps the fit of the recording that needs most.
static bool fit_each(Advice *advice, uint64_t least_bytes, uint64_t *early, GError **error) {
    g_clear_pointer(&advice->zone.levels, g_array_unref);
    for (guint i = 0; i < advice->evidence.workloads->len; i++) {
        ZoneFit fit = {0};
        bool fitted =
            fit_zone(advice, advice->evidence.workloads->pdata[i], least_bytes, &fit, error);
        *early = MAX(*early, fit.early_bytes);
        if (fitted && (advice->zone.levels == NULL || needs_more(&fit, &advice->zone))) {
            ZoneFit smaller = advice->zone;
            advice->zone = fit;
            fit = smaller;
        }
        g_clear_pointer(&fit.levels, g_array_unref);
        if (!fitted) {
            return false;
        }
    }
    return true;
}

// One block serves every recording, so each must fit the budget beside the largest.
static bool fit_all(Advice *advice, uint64_t *early, GError **error) {
    return fit_each(advice, 0, early, error) &&
           (advice->options.memory_budget == 0 || advice->evidence.workloads->len == 1 ||
            advice->zone.failing_event != 0 ||
            fit_each(advice, advice->zone.smallest_bytes, early, error));
}

// The zone gets headroom over the sizing part, or over the rest if that would not have been enough.
bool size_zone(Advice *advice, GError **error) {
    g_clear_pointer(&advice->zone.levels, g_array_unref);
    uint64_t budget = advice->options.memory_budget;
    uint64_t early = 0;
    if ((budget != 0 || find_choice(advice, STRATEGY_ZONE) != NULL) &&
        !fit_all(advice, &early, error)) {
        return false;
    }
    Subject *cached;
    while (advice->zone.failing_event != 0 &&
           (cached = find_choice(advice, STRATEGY_LRU)) != NULL) {
        subject_withdraw(cached, "Its cache would not fit the memory budget.");
        if (!fit_all(advice, &early, error)) {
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
