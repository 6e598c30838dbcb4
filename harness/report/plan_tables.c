#include "report/plan_tables.h"

#include "report/advice_text.h"
#include "support/text.h"

#include <math.h>

double plan_cell_number(const PlanCell *cell) {
    return cell->column->path != NULL ? amount_at(cell->row, cell->column->path)
                                      : (double)cell->index;
}

char *plan_cell_text(const PlanCell *cell) {
    return cell->column->words || isfinite(plan_cell_number(cell)) ? cell->column->text(cell)
                                                                   : g_strdup("–");
}

static bool shows(const PlanColumn *column, const json_t *rows) {
    for (size_t i = 0; column->title != NULL && i < json_array_size(rows); i++) {
        if (column->path == NULL || member_at(json_array_get(rows, i), column->path) != NULL) {
            return true;
        }
    }
    return false;
}

GPtrArray *plan_columns_shown(const PlanTable *table, const json_t *rows) {
    GPtrArray *columns = g_ptr_array_new();
    for (size_t i = 0; i < table->count; i++) {
        if (shows(&table->columns[i], rows)) {
            g_ptr_array_add(columns, (void *)&table->columns[i]);
        }
    }
    return columns;
}

static const json_t *gain_of(const PlanCell *cell) {
    return json_object_get(cell->row, "gain");
}

static char *name_text(const PlanCell *cell) {
    return g_strdup(json_string_at(cell->row, "name"));
}

static char *strategy_text(const PlanCell *cell) {
    return advice_strategy_text(cell->row);
}

// A saving a frame is measured apart, so it is no fraction of the column's figure.
static char *why_text(const PlanCell *cell) {
    g_autofree char *why = advice_why_text(cell->row);
    g_autofree char *each = advice_time_text(gain_of(cell));
    const char *period = json_string_at(gain_of(cell), "each");
    return !plan_keeps_malloc(cell->row) && *period != '\0' && !g_str_equal(period, "run")
               ? g_strdup_printf("%s Time saved: %s.", why, each)
               : g_steal_pointer(&why);
}

static char *time_text(const PlanCell *cell) {
    return g_strdup(text_duration(plan_cell_number(cell)).text);
}

static char *range_text(const PlanCell *cell) {
    double high = amount_at(cell->row, "gain.saved.high_ns");
    return isfinite(high) ? g_strdup_printf("%s to %s", text_duration(plan_cell_number(cell)).text,
                                            text_duration(high).text)
                          : g_strdup("–");
}

static char *bytes_text(const PlanCell *cell) {
    return g_strdup(text_bytes(plan_cell_number(cell)).text);
}

static char *stake_text(const PlanCell *cell) {
    return advice_stake_text(gain_of(cell));
}

static char *level_text(const PlanCell *cell) {
    return cell->index == 0 ? g_strdup("before any level")
                            : g_strdup_printf("level %zu", cell->index);
}

static const json_t *subsystems_of(const Matchup *plan) {
    return json_object_get(plan->source->document, "subsystems");
}

static const json_t *levels_of(const Matchup *plan) {
    const json_t *zone = json_object_get(plan->source->results, "zone");
    return json_object_get(zone, "fits") != NULL ? json_object_get(zone, "levels") : NULL;
}

static const PlanColumn subsystem_columns[] = {
    {"Subsystem", "name", name_text, true},
    {"Use", "strategy", strategy_text, true},
    {"Why", "why", why_text, true},
    {NULL, "lifetime", NULL, true},
    {NULL, "tried", NULL, true},
    {NULL, "gain.time.verdict", NULL, true},
    {"Time saved", "gain.saved.ns", time_text, false},
    {"99% range", "gain.saved.low_ns", range_text, false},
    {NULL, "gain.saved.high_ns", NULL, false},
    {"Share", "gain.share_of_allocator_time", stake_text, false},
    {NULL, "gain.share_of_run", NULL, false},
    {"Memory saved", "gain.saved_bytes", bytes_text, false},
    {NULL, "gain.each", NULL, true},
    {NULL, "gain.saved_each.ns", NULL, false},
    {NULL, "gain.modelled_saved_ns", NULL, false},
    {NULL, "requests", NULL, false},
};

static const PlanColumn zone_columns[] = {
    {"Level", NULL, level_text, false},
    {"Global", "global_bytes", bytes_text, false},
    {"Level data", "level_bytes", bytes_text, false},
    {"Temporary", "temp_bytes", bytes_text, false},
    {"Outside the zone", "outside_bytes", bytes_text, false},
};

const PlanTable plan_subsystems_table = {"plan", "What to use for each subsystem", subsystems_of,
                                         subsystem_columns, G_N_ELEMENTS(subsystem_columns)};
const PlanTable plan_zone_table = {"zone", "The zone's high-water marks", levels_of, zone_columns,
                                   G_N_ELEMENTS(zone_columns)};
