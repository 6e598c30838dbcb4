#include "report/escape.h"
#include "report/export.h"
#include "report/plan_tables.h"
#include "report/provenance.h"
#include "report/tables.h"

#include <math.h>

static void put_text(GString *out, const char *text) {
    g_string_append_c(out, ',');
    escape_csv(out, text);
}

static void put_number(GString *out, double value) {
    if (isfinite(value)) {
        g_string_append_printf(out, ",%.15g", value);
    } else {
        put_text(out, "");
    }
}

static void put_row(GString *out, const Table *table, const Matchup *matchup, const Entry *entry) {
    escape_csv(out, matchup->source->label);
    put_text(out, matchup->name);
    put_text(out, provenance_of(matchup)->kind);
    put_text(out, entry->name);
    put_text(out, json_string_at(entry->row, "status"));
    for (const Column *column = table->columns; column->path != NULL; column++) {
        double value = entry_quantity(entry, column->path);
        if (column->unit == UNIT_VERDICT) {
            put_text(out, entry->ok && entry->is_baseline ? "baseline" : entry_verdict(entry));
        } else {
            put_number(out, value);
        }
    }
    if (table->needs == NULL) {
        put_text(out, json_string_at(entry->row, "reason"));
    }
    g_string_append_c(out, '\n');
}

static void put_rows(GString *out, const Table *table, const Findings *report) {
    for (guint i = 0; i < report->matchups->len; i++) {
        const Matchup *matchup = report->matchups->pdata[i];
        for (size_t j = 0; j < matchup->count; j++) {
            if (table_lists(table, &matchup->entries[j])) {
                put_row(out, table, matchup, &matchup->entries[j]);
            }
        }
    }
}

static void put_plan_rows(GString *out, const PlanTable *table, const Matchup *plan) {
    size_t index;
    const json_t *row;
    json_array_foreach(table->rows(plan), index, row) {
        escape_csv(out, plan->source->label);
        put_text(out, json_string_at(plan->workload, "name"));
        put_text(out, json_string_at(plan->source->document, "base"));
        for (const PlanColumn *column = table->columns; column < table->columns + table->count;
             column++) {
            if (column->words) {
                const char *text = json_string_value(member_at(row, column->path));
                put_text(out, text != NULL ? text : "");
            } else {
                put_number(out, plan_cell_number(&(PlanCell){column, row, index}));
            }
        }
        g_string_append_c(out, '\n');
    }
}

static bool write_table(const Folder *folder, const char *table, const GString *text,
                        GError **error) {
    g_autofree char *name = g_strconcat("report-", table, ".csv", NULL);
    return folder_write(folder, name, text, error);
}

static bool export_plans(const Findings *report, const PlanTable *table, const Folder *folder,
                         GError **error) {
    g_autoptr(GString) out = g_string_new("file,workload,base");
    for (size_t i = 0; i < table->count; i++) {
        put_text(out, table->columns[i].path != NULL ? table->columns[i].path : "level");
    }
    g_string_append_c(out, '\n');
    for (guint i = 0; i < report->plans->len; i++) {
        put_plan_rows(out, table, report->plans->pdata[i]);
    }
    return write_table(folder, table->name, out, error);
}

bool export_csv(const Findings *report, const Folder *folder, GError **error) {
    for (const Table *table = tables; table->name != NULL; table++) {
        g_autoptr(GString) out = g_string_new("file,workload,kind,backend,status");
        for (const Column *column = table->columns; column->path != NULL; column++) {
            put_text(out, column->unit == UNIT_VERDICT ? "verdict" : column->path);
        }
        g_string_append(out, table->needs == NULL ? ",reason\n" : "\n");

        put_rows(out, table, report);
        if (!write_table(folder, table->name, out, error)) {
            return false;
        }
    }
    return export_plans(report, &plan_subsystems_table, folder, error) &&
           export_plans(report, &plan_zone_table, folder, error);
}
