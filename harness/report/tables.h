// The report's tables, described once for the page, Markdown and CSV. Each has a row an entry.
#pragma once

#include "report/model.h"

typedef enum {
    UNIT_VERDICT, // words, which sort by the column's number
    UNIT_INTERVAL,
    UNIT_COUNT,
    UNIT_RATIO,
    UNIT_SHARE,
    UNIT_BYTES,
    UNIT_NANOSECONDS,
} Unit;

typedef struct {
    const char *title; // NULL: only in CSV
    const char *path;  // in the results' row; also the CSV heading
    Unit unit;
    const char *help;
} Column;

typedef struct {
    const char *name; // of its CSV file
    const char *title;
    const char *needs;     // the path without which an entry is left out; NULL: all are listed
    const Column *columns; // up to one without a path
} Table;

// Up to one without a name.
extern const Table tables[];

bool table_lists(const Table *table, const Entry *entry);
bool table_applies(const Table *table, const Matchup *matchup);
// Whether people are shown the column: it has a title, and a value in this matchup.
bool column_shows(const Column *column, const Matchup *matchup);
// The caller frees both. The second is the status and the reason of an entry that is not ok.
char *column_text(const Column *column, const Entry *entry);
char *table_excuse(const Entry *entry);

// A dash for NaN. The caller frees it.
char *unit_text(Unit unit, double value);
