// A plan's tables, described once for the page, Markdown and CSV.
#pragma once

#include "report/model.h"

typedef struct PlanCell PlanCell;

typedef struct {
    const char *title; // NULL: only in CSV
    const char *path;  // of what it sorts by; also the CSV heading. NULL: the row's number
    char *(*text)(const PlanCell *cell);
    bool words; // it holds text, not a number
} PlanColumn;

struct PlanCell {
    const PlanColumn *column;
    const json_t *row;
    size_t index;
};

typedef struct {
    const char *name; // of its CSV file
    const char *title;
    const json_t *(*rows)(const Matchup *plan);
    const PlanColumn *columns; // the first names the row
    size_t count;
} PlanTable;

extern const PlanTable plan_subsystems_table;
extern const PlanTable plan_zone_table; // has rows only under a memory budget

// The columns that people are shown: those with a title, and a value in one of the rows.
GPtrArray *plan_columns_shown(const PlanTable *table, const json_t *rows);
// NaN if the cell has no number.
double plan_cell_number(const PlanCell *cell);
// Unescaped. The caller frees it.
char *plan_cell_text(const PlanCell *cell);
