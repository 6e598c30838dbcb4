// Made-up results, whose right answers are known.
#pragma once

#include "support/cli.h"

// One recording, "town", which ran for 1 s; its baseline, glibc, takes 100 ms and 100 MiB.
json_t *fixture_new(void);
// Adds a row with every field that a replay writes; its interval is 1% either way.
json_t *fixture_add(json_t *document, const char *backend, double ms, double mib);
// Puts the members of the JSON text `members` into the object.
void fixture_set(json_t *object, const char *members);
// Saves and frees the document.
void fixture_save(json_t *document, const char *path);

// Results whose every name would be code in HTML, SVG, gnuplot, Markdown or a spreadsheet.
json_t *fixture_with_odd_names(void);

// A measured plan for "town" over mimalloc: shots in a pool, maps left on malloc, and a zone that
// misses its budget.
json_t *fixture_plan(void);
// The same with subsystems, reasons and allocators whose names would be code.
json_t *fixture_plan_with_odd_names(void);
