#include "report/escape.h"
#include "report/export.h"
#include "report/provenance.h"
#include "report/tables.h"

static void put_text(GString *out, const char *text) {
    g_string_append_c(out, ',');
    escape_csv(out, text);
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
        } else if (value >= 0) {
            g_string_append_printf(out, ",%.15g", value);
        } else {
            put_text(out, "");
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

bool export_csv(const Findings *report, const Folder *folder, GError **error) {
    for (const Table *table = tables; table->name != NULL; table++) {
        g_autoptr(GString) out = g_string_new("file,workload,kind,backend,status");
        for (const Column *column = table->columns; column->path != NULL; column++) {
            put_text(out, column->unit == UNIT_VERDICT ? "verdict" : column->path);
        }
        g_string_append(out, table->needs == NULL ? ",reason\n" : "\n");

        put_rows(out, table, report);
        g_autofree char *name = g_strconcat("report-", table->name, ".csv", NULL);
        if (!folder_write(folder, name, out, error)) {
            return false;
        }
    }
    return true;
}
