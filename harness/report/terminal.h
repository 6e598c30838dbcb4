// Results as tables on a terminal.
#pragma once

#include "support/columns.h"

#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

#define INFERRED_STRINGS_CAVEAT                                                                    \
    "Strings were found by their contents and the game may write to them, so savings from "        \
    "sharing them are upper bounds."

// Prints one entry of `workloads` with its rows, which start at `first_row`, on standard output.
void terminal_print_duel(const json_t *results, const json_t *workload, size_t first_row);
// The line that introduces a workload.
void terminal_print_heading(const json_t *workload);
// What `info` shows, from what `info --json` gives.
void terminal_print_profile(const json_t *info);
// A workload's `cache`; `budget` is the one that was measured.
void terminal_print_cache(const json_t *cache, uint64_t budget);
// A plan, as `advise` writes it.
void terminal_print_advice(const json_t *plan);
// What the columns mean; printed once, after the tables.
void terminal_print_legend(void);

// "2.31x faster", "tie" or "unclear (0.95-1.04)". The caller frees it.
char *terminal_verdict(const json_t *comparison);
// Adds the backend's name. A row that is not ok is ended with its reason, and gives false.
bool terminal_begin_row(Columns *table, const json_t *row);
// Adds three cells: the ratio to the baseline, its interval and the verdict.
void terminal_add_comparison(Columns *table, const json_t *row, bool is_baseline);
