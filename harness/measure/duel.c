#include "measure/duel.h"

#include "measure/layout_plan.h"
#include "measure/machine.h"
#include "replay/zone_fit.h"
#include "support/error.h"
#include "support/interrupt.h"
#include "support/progress.h"

#include <string.h>

enum { CAP_OVER_PEAK = 4, LEAST_CAP_MARGIN = 256 << 20 };
enum { FLOOR_RUNS = 3, LAP_RUNS = 3 };

// A timed run is disturbed when it loses its core more often than once in this many nanoseconds.
static const double PREEMPTION_SPACING_NS = 5e6;

static void row_free(void *item) {
    Row *row = item;
    entrant_clear(&row->entrant);
    laps_clear(&row->laps);
    g_array_unref(row->late_times);
    g_array_unref(row->page_faults);
    g_free(row->reason);
    g_free(row->library_path);
    g_free(row->version);
    g_free(row->layout);
    g_free(row);
}

static void course_free(void *item) {
    Course *course = item;
    routing_free(course->routing);
    g_clear_pointer(&course->list, op_list_free);
    g_free(course);
}

void duel_free(Duel *duel) {
    g_ptr_array_unref(duel->rows);
    g_ptr_array_unref(duel->courses);
    g_free(duel->layout);
    g_free(duel);
}

static bool rule_out(Row *row, Outcome outcome, const char *reason) {
    row->outcome = outcome;
    row->reason = g_strdup(reason);
    row->entrant.out = true;
    return false;
}

static Course *find_course(Duel *duel, Routing *routing) {
    for (guint i = 0; i < duel->courses->len; i++) {
        Course *course = duel->courses->pdata[i];
        if (routing_equal(course->routing, routing)) {
            routing_free(routing);
            return course;
        }
    }
    Course *course = g_new0(Course, 1);
    course->routing = routing;
    g_ptr_array_add(duel->courses, course);
    return course;
}

// A zone without a size gets the smallest block that fits, as a game's budget would be set.
static bool size_zone(Workload *workload, Routing *routing, GError **error) {
    for (UnitSpec *unit = routing->units; unit < routing->units + routing->unit_count; unit++) {
        if (unit->strategy == STRATEGY_ZONE && unit->parameters[ZONE_SIZE] == 0) {
            ZoneFit fit;
            bool fitted = zone_fit(workload, routing, (ZoneQuestion){0}, &fit, error);
            unit->parameters[ZONE_SIZE] = fit.smallest_bytes;
            g_array_unref(fit.levels);
            return fitted;
        }
    }
    return true;
}

static bool add_row(Duel *duel, Contender *contender, GError **error) {
    Row *row = g_new0(Row, 1);
    g_ptr_array_add(duel->rows, row);
    row->contender = contender;
    row->outcome = OUTCOME_OK;
    row->late_times = g_array_new(FALSE, FALSE, sizeof(double));
    row->page_faults = g_array_new(FALSE, FALSE, sizeof(double));
    Report report;
    launch_probe(&contender->base, &report);
    if (report.outcome != OUTCOME_OK) {
        rule_out(row, report.outcome, report.reason);
        return true;
    }
    Routing *routing = contender_route(contender, duel->workload, error);
    if (routing == NULL || !size_zone(duel->workload, routing, error)) {
        g_clear_pointer(&routing, routing_free);
        return false;
    }
    row->library_path = g_strdup(report.library_path);
    row->version = g_strdup(report.version);
    row->course = find_course(duel, routing);
    return true;
}

static uint64_t default_memory_cap(const Duel *duel) {
    uint64_t peak = duel->workload->survey.peak_live_bytes;
    uint64_t most_cached = 0;
    for (guint i = 0; i < duel->courses->len; i++) {
        const Routing *routing = ((Course *)duel->courses->pdata[i])->routing;
        uint64_t cached = 0;
        for (const UnitSpec *unit = routing->units; unit < routing->units + routing->unit_count;
             unit++) {
            cached += unit->strategy == STRATEGY_LRU ? unit->parameters[LRU_BUDGET] : 0;
        }
        most_cached = MAX(most_cached, cached);
    }
    uint64_t usable = machine_usable_memory();
    peak = MIN(peak, usable);
    return MIN(MAX(CAP_OVER_PEAK * peak, peak + LEAST_CAP_MARGIN) + 2 * most_cached, usable);
}

static bool run_pass(const Duel *duel, Row *row, const OpList *list, Pass pass, Report *report,
                     Lap *laps) {
    if (row->outcome != OUTCOME_OK) {
        return false;
    }
    if (list->unfit != NULL) {
        return rule_out(row, OUTCOME_UNFIT, list->unfit);
    }
    LaunchSettings settings = duel->settings;
    settings.own_strategy = row->contender->own_strategy;
    settings.layout = row->layout;
    return launch(&row->contender->base, list, pass, settings, report, laps) ||
           (!interrupted() && rule_out(row, report->outcome, report->reason));
}

// Without sharing, every live byte is resident, so an allocator that shows far less hides its
// memory.
static void check_footprint(Row *row) {
    const Reading *peak = &row->memory.at_live_peak;
    if (row->course->routing->unit_count == 0 &&
        peak->live_bytes > 2 * (peak->footprint_bytes + row->start_up_bytes)) {
        rule_out(
            row, OUTCOME_FAILED,
            "its footprint cannot be measured: its blocks are not in private anonymous memory");
    }
}

static void inspect_row(const Duel *duel, Row *row, const OpList *inspected) {
    row->layout = duel->layout != NULL ? g_memdup2(duel->layout, duel->layout->size) : NULL;
    Report report;
    if (run_pass(duel, row, inspected, PASS_MEMORY, &report, NULL)) {
        row->memory = report.memory;
        row->start_up_bytes = report.start_up_bytes;
        memcpy(row->tallies, report.tallies, sizeof row->tallies);
        check_footprint(row);
    }
    if (duel->options.verify) {
        run_pass(duel, row, inspected, PASS_VERIFY, &report, NULL);
    }
}

static bool prepare_course(Duel *duel, Course *course, GError **error) {
    CompileOptions options = {false, duel->settings.memory_cap, duel->options.early_events, NULL};
    course->list = compile(duel->workload, course->routing, options, error);
    if (course->list == NULL) {
        return false;
    }
    g_autoptr(OpList) inspected = NULL;
    options.inspected = true;
    options.layout = duel->layout;
    if (course->list->unfit == NULL &&
        (inspected = compile(duel->workload, course->routing, options, error)) == NULL) {
        return false;
    }
    for (guint i = 0; i < duel->rows->len; i++) {
        Row *row = duel->rows->pdata[i];
        if (row->course == course) {
            g_autofree char *label = g_strconcat("footprint of ", row->contender->name, NULL);
            progress_show(label, (double)i / duel->rows->len);
            inspect_row(duel, row, inspected != NULL ? inspected : course->list);
        }
    }
    return true;
}

static bool time_row(void *context, size_t index, double *nanoseconds) {
    const Duel *duel = context;
    Row *row = duel->rows->pdata[index];
    Report report;
    if (!run_pass(duel, row, row->course->list, PASS_TIME, &report, NULL)) {
        return false;
    }
    *nanoseconds = (double)report.time_ns;
    g_array_append_vals(row->late_times, &(double){(double)(report.time_ns - report.early_ns) + 1},
                        1);
    g_array_append_vals(row->page_faults, &(double){(double)report.page_faults}, 1);
    row->disturbed_runs += duel->workload->survey.thread_count < 2 &&
                           (double)report.preemptions > 1 + *nanoseconds / PREEMPTION_SPACING_NS;
    return true;
}

static void time_floor(const Duel *duel, Row *row) {
    double times[FLOOR_RUNS];
    for (int run = 0; run < FLOOR_RUNS; run++) {
        Report report;
        if (!run_pass(duel, row, row->course->list, PASS_FLOOR, &report, NULL)) {
            return;
        }
        times[run] = (double)report.time_ns;
    }
    row->course->floor_ns = median(times, FLOOR_RUNS);
}

static void time_laps(const Duel *duel, Row *row) {
    size_t marks = row->course->list->shape.marks;
    g_autofree Lap *laps = g_new0(Lap, marks * LAP_RUNS);
    uint64_t ends[LAP_RUNS];
    for (size_t run = 0; run < LAP_RUNS; run++) {
        Report report;
        if (!run_pass(duel, row, row->course->list, PASS_LAPS, &report, laps + run * marks)) {
            return;
        }
        ends[run] = report.time_ns;
    }
    laps_combine(&row->laps, laps, ends, marks, LAP_RUNS);
}

static void time_rows(Duel *duel) {
    g_autofree Entrant **entrants = g_new(Entrant *, duel->rows->len);
    const uint64_t *count = duel->workload->survey.count;
    bool wants_laps = count[EVENT_FRAME] > 0 || (count[EVENT_LEVEL] > 0 && !duel->options.advising);
    for (guint i = 0; i < duel->rows->len; i++) {
        Row *row = duel->rows->pdata[i];
        entrants[i] = &row->entrant;
        progress_show("timing the loop and the frames", (double)i / duel->rows->len);
        if (row->outcome == OUTCOME_OK && row->course->floor_ns == 0 && !duel->options.advising) {
            time_floor(duel, row);
        }
        if (row->outcome == OUTCOME_OK && wants_laps) {
            time_laps(duel, row);
        }
    }
    g_autofree char *label = g_strconcat("timing ", duel->workload->name, NULL);
    duel->alpha =
        race_run(&(Race){label, duel->options.limits, entrants, duel->rows->len, time_row, duel});
}

static bool has_times(const Duel *duel) {
    for (guint i = 0; i < duel->rows->len; i++) {
        if (!((Row *)duel->rows->pdata[i])->entrant.out) {
            return true;
        }
    }
    return false;
}

Duel *duel_run(Workload *workload, GPtrArray *contenders, DuelOptions options, GError **error) {
    g_autoptr(Duel) duel = g_new0(Duel, 1);
    duel->workload = workload;
    duel->options = options;
    duel->rows = g_ptr_array_new_with_free_func(row_free);
    duel->courses = g_ptr_array_new_with_free_func(course_free);
    for (guint i = 0; i < contenders->len; i++) {
        if (!add_row(duel, contenders->pdata[i], error)) {
            return NULL;
        }
    }
    duel->settings = (LaunchSettings){
        .memory_cap = options.memory_cap != 0 ? options.memory_cap : default_memory_cap(duel),
        .huge_pages = options.huge_pages,
        .paced = options.paced,
        NULL};
    if (options.layout && (duel->layout = layout_plan(workload, error)) == NULL) {
        return NULL;
    }
    for (guint i = 0; i < duel->courses->len; i++) {
        if (!prepare_course(duel, duel->courses->pdata[i], error)) {
            return NULL;
        }
    }
    time_rows(duel);
    if (interrupted() && !has_times(duel)) {
        error_set(error, "interrupted");
        return NULL;
    }
    return g_steal_pointer(&duel);
}
