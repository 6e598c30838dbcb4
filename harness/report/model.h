// Result files and plans, arranged for a report. Nothing in a file is trusted to be present or
// sane.
#pragma once

#include "support/json.h"

typedef struct {
    char *label; // the file's name, with its folder only where two files share a name
    json_t *document;
    const json_t *results; // of a plan: its `advice`, or NULL
} ResultFile;

// One backend on one workload.
typedef struct {
    const json_t *row;
    const char *name;
    uint32_t colour; // 0xRRGGBB
    bool ok;
    bool is_baseline;
} Entry;

// One workload in one file. Entries are compared only within their matchup.
// A plan is one too: its entries are the subsystems that its plot shows.
typedef struct {
    const ResultFile *source;
    const json_t *workload; // NULL if the file does not describe it
    const char *name;
    char *title; // as much of the name and the file as tells it from the others
    char *slug;  // unique, and safe as a file name or an HTML id
    bool live;   // the game itself ran, not a replay
    bool is_plan;
    size_t count;
    Entry *entries; // the first is the baseline
} Matchup;

typedef struct {
    GPtrArray *sources;
    GPtrArray *matchups;
    GPtrArray *plans; // of Matchup
} Findings;

// `paths` is NULL-terminated.
Findings *report_read(char **paths, GError **error);
void report_free(Findings *report);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Findings, report_free)

// The value at a path such as "gain.saved.ns", or NULL.
const json_t *member_at(const json_t *object, const char *path);
// The number there, of either sign; NaN if it is none or beyond any measurement.
double amount_at(const json_t *object, const char *path);
// The number, or NaN if it is none, negative or beyond any measurement.
double quantity(const json_t *number);
// The same for a path such as "frames.p99_ns".
double quantity_at(const json_t *object, const char *path);
// The same in an entry's row; always NaN unless the entry is ok.
double entry_quantity(const Entry *entry, const char *path);
// "faster", "slower", "tie", "inconclusive", or "" if there is no usable comparison.
const char *entry_verdict(const Entry *entry);

// Of an entry of a plan's `subsystems`. The second is the strategy that its figures belong to.
bool plan_keeps_malloc(const json_t *subsystem);
const char *plan_strategy_measured(const json_t *subsystem);
