#include "measure/cache.h"

#include "support/json.h"

#include <heapduel/lru.h>
#include <math.h>

// Budgets are spaced evenly in their logarithm, over at most this range.
enum { BUDGET_RANGE = 256 };

typedef struct {
    CacheScope scope;
    CacheStudy *study;
    uint64_t events;
    void (*use)(void *studier, const Event *event);
    // First pass.
    GArray *level_of_key; // uint32_t: the last level that loaded it, counted from 1
    uint32_t level;
    uint64_t level_bytes;
    uint64_t held_bytes;
    // Second pass.
    hd_lru *caches;
    GArray *row_of_slot; // uint32_t: where its row starts in `handles`
    GArray *handles;     // a row has one for each cache
    GArray *free_rows;
} Studier;

static bool pick_events(void *context, const Event *events, size_t count) {
    Studier *studier = context;
    for (const Event *event = events; event < events + count; event++) {
        if (event->op == EVENT_LEVEL) {
            studier->level++;
            studier->level_bytes = 0;
        } else if (event_is_mark(event)) {
            continue;
        } else if (studier->events++ == studier->scope.events && studier->scope.events != 0) {
            return false;
        } else if (event->kind == EVENT_RESOURCE &&
                   (studier->scope.sites == NULL || studier->scope.sites[event->site])) {
            studier->use(studier, event);
        }
    }
    return true;
}

static uint32_t *entry_of(GArray *array, uint32_t index) {
    if (index >= array->len) {
        g_array_set_size(array, index + 1);
    }
    return &g_array_index(array, uint32_t, index);
}

static void add_load(CacheCost *cost, uint64_t size, uint64_t held_bytes) {
    cost->misses++;
    cost->missed_bytes += size;
    cost->memory_bytes = MAX(cost->memory_bytes, held_bytes);
}

static void follow_simple_policies(void *context, const Event *event) {
    Studier *studier = context;
    CacheStudy *study = studier->study;
    studier->held_bytes += event_live_change(event);
    if (event->op == EVENT_FREE) {
        return;
    }
    uint32_t *loaded_in = entry_of(studier->level_of_key, event->key);
    add_load(&study->each_time, event->size, studier->held_bytes);
    if (*loaded_in == 0) {
        add_load(&study->keep_everything, event->size,
                 study->keep_everything.missed_bytes + event->size);
    }
    if (*loaded_in != studier->level) {
        studier->level_bytes += event->size;
        add_load(&study->once_a_level, event->size, studier->level_bytes);
    }
    *loaded_in = studier->level;
}

static void follow_caches(void *context, const Event *event) {
    Studier *studier = context;
    size_t points = studier->study->points;
    GArray *free_rows = studier->free_rows;
    uint32_t *row = entry_of(studier->row_of_slot, event->slot);
    if (event->op == EVENT_FREE) {
        g_array_append_vals(free_rows, row, 1);
    } else if (free_rows->len > 0) {
        *row = g_array_index(free_rows, uint32_t, free_rows->len - 1);
        g_array_set_size(free_rows, free_rows->len - 1);
    } else {
        *row = studier->handles->len;
        g_array_set_size(studier->handles, *row + (guint)points);
    }
    hd_lru_item **handles = &g_array_index(studier->handles, hd_lru_item *, *row);
    for (size_t i = 0; i < points; i++) {
        if (event->op == EVENT_FREE) {
            hd_lru_release(&studier->caches[i], handles[i]);
        } else {
            handles[i] = hd_lru_acquire(&studier->caches[i], &event->key, sizeof event->key,
                                        event->size, NULL, NULL);
        }
    }
}

static void add_budget(CacheStudy *study, uint64_t budget) {
    if (study->points == 0 || study->curve[study->points - 1].memory_bytes < budget) {
        study->curve[study->points++].memory_bytes = budget;
    }
}

static void choose_budgets(CacheStudy *study, uint64_t one_budget) {
    double most = (double)study->keep_everything.memory_bytes;
    for (int i = CURVE_POINTS - 1; i >= 0; i--) {
        uint64_t budget = (uint64_t)ceil(most / pow(BUDGET_RANGE, (double)i / (CURVE_POINTS - 1)));
        if (one_budget != 0 && one_budget < budget) {
            add_budget(study, one_budget);
        }
        add_budget(study, budget);
    }
    add_budget(study, one_budget);
}

bool cache_study(Workload *workload, CacheScope scope, CacheStudy *study, GError **error) {
    *study = (CacheStudy){0};
    g_autoptr(GArray) level_of_key = g_array_new(FALSE, TRUE, sizeof(uint32_t));
    g_autoptr(GArray) row_of_slot = g_array_new(FALSE, TRUE, sizeof(uint32_t));
    g_autoptr(GArray) handles = g_array_new(FALSE, FALSE, sizeof(hd_lru_item *));
    g_autoptr(GArray) free_rows = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    Studier first = {scope, study, .use = follow_simple_policies, .level_of_key = level_of_key,
                     .level = 1};
    if (!workload_scan(workload, "counting resources in", pick_events, &first, error)) {
        return false;
    }
    choose_budgets(study, scope.one_budget);
    g_autofree hd_lru *caches = g_new(hd_lru, study->points);
    for (size_t i = 0; i < study->points; i++) {
        hd_lru_init(&caches[i], &(hd_lru_config){.budget = study->curve[i].memory_bytes});
    }
    Studier second = {scope,
                      study,
                      .use = follow_caches,
                      .caches = caches,
                      .row_of_slot = row_of_slot,
                      .handles = handles,
                      .free_rows = free_rows};
    bool scanned = workload_scan(workload, "trying cache budgets on", pick_events, &second, error);
    for (size_t i = 0; i < study->points; i++) {
        study->curve[i].misses = caches[i].counters.misses;
        study->curve[i].missed_bytes = caches[i].counters.missed_bytes;
        hd_lru_destroy(&caches[i]);
    }
    return scanned;
}

double load_nanoseconds(LoadModel model, uint64_t loads, uint64_t bytes) {
    return ((double)loads * model.seek_seconds + (double)bytes / model.bytes_a_second) * 1e9;
}

static json_t *cost_json(const CacheStudy *study, CacheCost cost, LoadModel model) {
    uint64_t loads_saved = study->each_time.misses - cost.misses;
    uint64_t bytes_saved = study->each_time.missed_bytes - cost.missed_bytes;
    json_t *json = json_object();
    json_set_count(json, "memory_bytes", cost.memory_bytes);
    json_set_count(json, "misses", cost.misses);
    json_set_count(json, "missed_bytes", cost.missed_bytes);
    json_set_count(json, "saved_bytes", bytes_saved);
    json_set_number(json, "load_ns", load_nanoseconds(model, cost.misses, cost.missed_bytes));
    json_set_number(json, "saved_load_ns", load_nanoseconds(model, loads_saved, bytes_saved));
    return json;
}

json_t *cache_study_json(const CacheStudy *study, LoadModel model) {
    json_t *curve = json_array();
    for (size_t i = 0; i < study->points; i++) {
        json_array_append_new(curve, cost_json(study, study->curve[i], model));
    }
    return json_pack("{s:{s:f, s:f}, s:o, s:o, s:o, s:o}", "load_model", "seek_ns",
                     model.seek_seconds * 1e9, "bytes_a_second", model.bytes_a_second, "each_time",
                     cost_json(study, study->each_time, model), "once_a_level",
                     cost_json(study, study->once_a_level, model), "keep_everything",
                     cost_json(study, study->keep_everything, model), "curve", curve);
}
