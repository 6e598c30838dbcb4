#include "measure/duel_json.h"

#include "measure/layout_json.h"
#include "measure/results.h"
#include "support/json.h"
#include "support/text.h"

enum { FRAME_SERIES_POINTS = 400, MOST_LEVELS_LISTED = 1000 };

static double share(uint64_t part, uint64_t whole) {
    return whole != 0 ? (double)part / (double)whole : 0;
}

static void add_service(json_t *json, const Row *row, json_t *results) {
    LedgerTotals totals = row->course->list->totals;
    Tally sum = {.misses = totals.resources, .missed_bytes = totals.resource_bytes};
    bool has_cache = false;
    json_t *units = json_array();
    for (uint32_t i = 0; i < row->course->routing->unit_count; i++) {
        const Tally *tally = &row->tallies[i];
        const UnitSpec *spec = &row->course->routing->units[i];
        json_t *unit = unit_parameters_json(spec);
        json_object_set_new(unit, "strategy", json_string(strategies[spec->strategy]->name));
        json_array_append_new(units, unit);
        if (spec->strategy == STRATEGY_ZONE) {
            json_set_count(unit, "global_peak_bytes", tally->region_peak_bytes[0]);
            json_set_count(unit, "level_peak_bytes", tally->region_peak_bytes[1]);
            json_set_count(unit, "temp_peak_bytes", tally->region_peak_bytes[2]);
        }
        totals.served_requests -= tally->refused;
        totals.served_bytes -= tally->refused_bytes;
        has_cache |= spec->strategy == STRATEGY_LRU;
        sum.undersized_hits += tally->undersized_hits;
        sum.hits += tally->hits;
        sum.misses += tally->misses;
        sum.missed_bytes += tally->missed_bytes;
    }
    const Contender *contender = row->contender;
    bool system = !contender->has_strategy;
    json_object_set_new(json, "units", units);
    json_set_number(json, "served_share",
                    system ? 1 : share(totals.served_requests, totals.requests));
    json_set_number(json, "served_byte_share",
                    system ? 1 : share(totals.served_bytes, totals.bytes));
    json_set_number(json, "unsafe_share", share(totals.unsafe_requests, totals.requests));
    json_set_count(json, "escapes", totals.escapes);
    if (has_cache || (!system && contender->unit.strategy == STRATEGY_LRU)) {
        json_set_count(json, "hits", sum.hits);
        json_set_count(json, "misses", sum.misses);
        json_set_count(json, "missed_bytes", sum.missed_bytes);
    }
    if (sum.undersized_hits > 0) {
        results_warn(results,
                     "%s: %s hits asked for more bytes than their resource was loaded with; a "
                     "resource is known by its key alone, so give a changed one a new key",
                     contender->name, text_count(sum.undersized_hits).text);
    }
}

static json_t *reading_json(const Reading *reading) {
    return json_pack("[IIII]", (json_int_t)reading->event, (json_int_t)reading->live_bytes,
                     (json_int_t)reading->footprint_bytes, (json_int_t)reading->rounding_bytes);
}

// Where the footprint goes beyond the live bytes.
static json_t *waste_json(const Reading *reading) {
    uint64_t waste = reading->footprint_bytes - MIN(reading->live_bytes, reading->footprint_bytes);
    uint64_t rounding = MIN(reading->rounding_bytes, waste);
    json_t *json = json_object();
    json_set_count(json, "live_bytes", reading->live_bytes);
    json_set_count(json, "rounding_bytes", rounding);
    json_set_count(json, "held_bytes", waste - rounding);
    return json;
}

static void add_memory(json_t *json, const Row *row, const Survey *survey) {
    const MemoryReport *memory = &row->memory;
    json_set_count(json, "peak_footprint_bytes", memory->peak.footprint_bytes);
    json_set_count(json, "end_footprint_bytes", memory->end.footprint_bytes);
    json_set_count(json, "start_up_bytes", row->start_up_bytes);
    json_set_number(json, "fragmentation",
                    (double)memory->peak.footprint_bytes / (double)survey->peak_live_bytes);
    json_set_number(json, "end_fragmentation",
                    (double)memory->end.footprint_bytes / (double)survey->live_bytes);
    json_object_set_new(json, "at_peak", waste_json(&memory->at_live_peak));
    json_object_set_new(json, "at_end", waste_json(&memory->end));
    json_t *timeline = json_array();
    for (const Reading *point = memory->timeline; point < memory->timeline + TIMELINE_POINTS;
         point++) {
        if (point->event != 0 && point->event != memory->end.event) {
            json_array_append_new(timeline, reading_json(point));
        }
    }
    json_array_append_new(timeline, reading_json(&memory->end));
    json_object_set_new(json, "timeline", timeline);
}

static size_t index_of_largest(const double *values, size_t from, size_t to) {
    size_t largest = from;
    for (size_t i = from; i < to; i++) {
        largest = values[i] > values[largest] ? i : largest;
    }
    return largest;
}

static json_t *times_json(const GArray *array) {
    const double *times = (const double *)array->data;
    json_t *json = json_object();
    json_set_count(json, "count", array->len);
    json_set_number(json, "median_ns", median(times, array->len));
    json_set_number(json, "p99_ns", quantile(times, array->len, 0.99));
    json_set_number(json, "worst_ns", quantile(times, array->len, 1));
    return json;
}

// A long series keeps the worst of each stretch. Without `numbers`, entries are counted from 1.
static json_t *laps_json(const GArray *array, const GArray *numbers) {
    const double *times = (const double *)array->data;
    size_t count = array->len;
    size_t points = MIN(count, FRAME_SERIES_POINTS);
    size_t worst = index_of_largest(times, 0, count);
    json_t *json = times_json(array);
    json_t *series = json_array();
    for (size_t point = 0; point < points; point++) {
        size_t at = index_of_largest(times, point * count / points, (point + 1) * count / points);
        uint64_t number = numbers != NULL ? g_array_index(numbers, uint64_t, at) : at + 1;
        json_array_append_new(series, json_pack("[II]", (json_int_t)number, (json_int_t)times[at]));
        if (at == worst) {
            json_set_count(json, "worst", number);
        }
    }
    json_object_set_new(json, "series", series);
    return json;
}

static void add_times(json_t *json, const Row *row, const Duel *duel) {
    const Row *baseline = duel->rows->pdata[0];
    json_set_number(json, "floor_ns", row->course->floor_ns);
    json_set_count(json, "page_faults",
                   (uint64_t)median((double *)row->page_faults->data, row->page_faults->len));
    json_set_count(json, "disturbed_runs", row->disturbed_runs);
    if (row->laps.frames != NULL && row->laps.frames->len > 0) {
        json_object_set_new(json, "frames", laps_json(row->laps.frames, row->laps.frame_numbers));
    }
    if (row->laps.level_loads != NULL && row->laps.level_loads->len > 0) {
        json_object_set_new(json, "level_loads", laps_json(row->laps.level_loads, NULL));
    }
    if (row->entrant.compared) {
        double saved = baseline->entrant.median - row->entrant.median;
        double run_time = (double)duel->workload->header->run_time_us * 1000;
        json_set_number(json, "saved_ns", saved);
        json_set_number(json, "saved_share_of_run", saved / run_time);
    }
}

static void add_row(const Duel *duel, const Row *row, json_t *results) {
    static const char *const measured[] = {"floor_ns", "peak_footprint_bytes",
                                           "end_footprint_bytes", "served_share",
                                           "served_byte_share"};
    const Workload *workload = duel->workload;
    const Base *base = &row->contender->base;
    json_t *json = results_add_row(results, workload->name, row->contender->name, row->outcome,
                                   row->reason, &row->entrant);
    json_object_set_new(json, "base", base_json(base, row->library_path, row->version));
    json_object_set_new(json, "system_allocator", json_boolean(!row->contender->has_strategy));
    json_set_count(json, "peak_live_bytes", workload->survey.peak_live_bytes);
    json_set_count(json, "end_live_bytes", workload->survey.live_bytes);
    for (size_t i = 0; i < G_N_ELEMENTS(measured); i++) {
        json_object_set_new(json, measured[i], json_null());
    }
    if (row->outcome == OUTCOME_OK) {
        add_times(json, row, duel);
        add_service(json, row, results);
        add_memory(json, row, &workload->survey);
        if (row->layout != NULL) {
            layout_add_to_row(row->layout, workload, json);
        }
    }
}

static json_t *level_marks_json(const Workload *workload) {
    const GArray *levels = workload->survey.levels;
    json_t *list = json_array();
    for (guint i = 0; i < MIN(levels->len, MOST_LEVELS_LISTED); i++) {
        LevelMark mark = g_array_index(levels, LevelMark, i);
        json_array_append_new(list, json_pack("{s:I, s:s}", "event", (json_int_t)mark.event, "name",
                                              catalog_name(workload->catalog, mark.name)));
    }
    return list;
}

json_t *duel_add_to_results(const Duel *duel, json_t *results) {
    const Row *baseline = duel->rows->pdata[0];
    json_t *workload = workload_json(duel->workload);
    json_array_append_new(json_object_get(results, "workloads"), workload);
    json_set_count(workload, "memory_cap_bytes", duel->settings.memory_cap);
    json_object_set_new(workload, "level_marks", level_marks_json(duel->workload));
    if (baseline->outcome == OUTCOME_OK) {
        double most = MAX(0, baseline->entrant.median - baseline->course->floor_ns);
        json_set_number(workload, "most_saved_ns", most);
        json_set_number(workload, "most_saved_share_of_run",
                        most / ((double)duel->workload->header->run_time_us * 1000));
    }
    json_object_set_new(json_object_get(results, "settings"), "paced",
                        json_boolean(duel->options.paced));
    size_t first_row = json_array_size(json_object_get(results, "rows"));
    for (guint i = 0; i < duel->rows->len; i++) {
        add_row(duel, duel->rows->pdata[i], results);
    }
    results_check_noise(results, first_row);
    return workload;
}
