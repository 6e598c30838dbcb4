#include "report/answer.h"
#include "report/escape.h"
#include "report/export.h"
#include "report/facts.h"
#include "report/plan_answer.h"
#include "report/plan_tables.h"
#include "report/provenance.h"
#include "report/tables.h"

static void put(GString *out, const char *before, const char *text, const char *after) {
    g_string_append(out, before);
    escape_markdown(out, text);
    g_string_append(out, after);
}

static void put_row(GString *out, const Table *table, const Matchup *matchup, const Entry *entry) {
    put(out, "| ", entry->name, " |");
    for (const Column *column = table->columns; column->path != NULL; column++) {
        if (column_shows(column, matchup)) {
            g_autofree char *text = entry->ok                  ? column_text(column, entry)
                                    : column == table->columns ? table_excuse(entry)
                                                               : g_strdup("");
            put(out, " ", text, " |");
        }
    }
    g_string_append_c(out, '\n');
}

static void put_table(GString *out, const Table *table, const Matchup *matchup) {
    g_autoptr(GString) rule = g_string_new("|---|");
    put(out, "\n### ", table->title, "\n\n| Backend |");
    for (const Column *column = table->columns; column->path != NULL; column++) {
        if (column_shows(column, matchup)) {
            put(out, " ", column->title, " |");
            g_string_append(rule, column->unit == UNIT_VERDICT ? "---|" : "--:|");
        }
    }
    g_string_append_printf(out, "\n%s\n", rule->str);
    for (size_t i = 0; i < matchup->count; i++) {
        if (table_lists(table, &matchup->entries[i])) {
            put_row(out, table, matchup, &matchup->entries[i]);
        }
    }
}

static void put_plan_table(GString *out, const PlanTable *table, const Matchup *plan) {
    const json_t *rows = table->rows(plan);
    if (json_array_size(rows) == 0) {
        return;
    }
    g_autoptr(GPtrArray) columns = plan_columns_shown(table, rows);
    g_autoptr(GString) rule = g_string_new("|");
    put(out, "\n### ", table->title, "\n\n|");
    for (guint i = 0; i < columns->len; i++) {
        const PlanColumn *column = columns->pdata[i];
        put(out, " ", column->title, " |");
        g_string_append(rule, column->words || i == 0 ? "---|" : "--:|");
    }
    g_string_append_printf(out, "\n%s\n", rule->str);
    for (size_t row = 0; row < json_array_size(rows); row++) {
        for (guint i = 0; i < columns->len; i++) {
            g_autofree char *text =
                plan_cell_text(&(PlanCell){columns->pdata[i], json_array_get(rows, row), row});
            put(out, i == 0 ? "| " : " ", text, i + 1 < columns->len ? " |" : " |\n");
        }
    }
}

static void put_heading(GString *out, const Matchup *matchup) {
    put(out, matchup->is_plan ? "\n## Plan: " : "\n## ", matchup->title, " ");
    put(out, "(", provenance_of(matchup)->label, ")\n\n");
}

static void put_plan(GString *out, const Findings *report, const Matchup *plan) {
    g_autoptr(PlanAnswer) answer = plan_answer_new(report, plan);
    put_heading(out, plan);
    put(out, "**", answer->headline, ".**");
    put(out, " ", answer->gain, "\n");
    for (guint i = 0; i < answer->doubts->len; i++) {
        put(out, "\n> ", answer->doubts->pdata[i], "\n");
    }
    put_plan_table(out, &plan_subsystems_table, plan);
    put(out, "\n", answer->reading, "\n\n");
    for (guint i = 0; i < answer->sentences->len; i++) {
        put(out, "- ", answer->sentences->pdata[i], "\n");
    }
    put_plan_table(out, &plan_zone_table, plan);
}

static void put_matchup(GString *out, const Findings *report, const Matchup *matchup) {
    g_autoptr(Answer) answer = answer_new(matchup);
    put_heading(out, matchup);
    if (plan_answering(report, matchup) != NULL) {
        put(out, "", PLANNED_NOTE, "\n\n");
    }
    put(out, "**", answer->headline, ".**");
    put(out, " ", answer->reasons->str, "\n");
    if (answer->notes->len > 0) {
        put(out, "\n", answer->notes->str, "\n");
    }
    for (const Table *table = tables; table->name != NULL; table++) {
        if (table_applies(table, matchup)) {
            put_table(out, table, matchup);
        }
    }
}

bool export_markdown(const Findings *report, const Folder *folder, GError **error) {
    g_autoptr(GString) out = g_string_new(NULL);
    put(out, "# Allocator report\n\n", provenance_scope(report), "\n");
    g_autoptr(GPtrArray) warnings = facts_warnings(report);
    for (guint i = 0; i < warnings->len; i++) {
        put(out, "\n> Warning: ", warnings->pdata[i], "\n");
    }
    if (plan_hint(report) != NULL) {
        put(out, "\n", plan_hint(report), "\n");
    }
    for (guint i = 0; i < report->plans->len; i++) {
        put_plan(out, report, report->plans->pdata[i]);
    }
    for (guint i = 0; i < report->matchups->len; i++) {
        put_matchup(out, report, report->matchups->pdata[i]);
    }
    for (guint i = 0; i < report->sources->len; i++) {
        const ResultFile *source = report->sources->pdata[i];
        g_autoptr(GArray) facts = facts_of_source(source);
        if (facts->len > 0) {
            put(out, "\n## Machine of ", source->label, "\n\n");
        }
        for (guint j = 0; j < facts->len; j++) {
            put(out, "- ", g_array_index(facts, Fact, j).label, ": ");
            put(out, "", g_array_index(facts, Fact, j).value, "\n");
        }
    }
    return folder_write(folder, "report.md", out, error);
}
