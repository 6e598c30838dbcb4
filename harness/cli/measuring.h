// What the commands that measure have in common: their options and their results file.
#pragma once

#include "measure/cache.h"
#include "measure/duel.h"
#include "support/output.h"

typedef struct {
    char *backends;
    char *output;
    int repetitions;
    double time_budget;
    gboolean huge_pages;
    char *memory_cap;
    char *cache_budget;
    double load_seek;
    char *load_rate;
    gboolean paced;
    gboolean verify;
} MeasuringOptions;

extern MeasuringOptions measuring;

// Entries for a command's options. Each ends in a comma.
// clang-format off
#define RACE_OPTIONS \
    {"backends", 'b', 0, G_OPTION_ARG_FILENAME, &measuring.backends, \
     "Compare these; the first is the baseline (see 'heapduel list')", "A,B"}, \
    {"repetitions", 'n', 0, G_OPTION_ARG_INT, &measuring.repetitions, \
     "Run each exactly N times, instead of until the ratios are tight", "N"}, \
    {"time-budget", 0, 0, G_OPTION_ARG_DOUBLE, &measuring.time_budget, \
     "Stop repeating a race after about this long", "SECONDS"}, \
    {"huge-pages", 0, 0, G_OPTION_ARG_NONE, &measuring.huge_pages, \
     "Let every allocator use transparent huge pages", NULL},
#define REPLAY_OPTIONS \
    {"memory-cap", 0, 0, G_OPTION_ARG_FILENAME, &measuring.memory_cap, \
     "A backend that needs more is unfit (default: 4 times the peak live bytes)", "SIZE"}, \
    {"load-seek", 0, 0, G_OPTION_ARG_DOUBLE, &measuring.load_seek, \
     "What each load of a resource is taken to cost (default: 0.1)", "MS"}, \
    {"load-rate", 0, 0, G_OPTION_ARG_FILENAME, &measuring.load_rate, \
     "And how much it loads a second (default: 500MB)", "SIZE"},
// clang-format on

// Checks the options. `default_seconds` is the time budget unless one was given.
bool measuring_options(DuelOptions *options, double default_seconds, GError **error);
// The backends asked for, or `otherwise`; if that is NULL, all that are built in.
GPtrArray *measuring_contenders(const char *otherwise, bool with_strategies, GError **error);
bool measuring_load_model(LoadModel *model, GError **error);
// Reads a size option, leaving `bytes` alone if `text` is NULL.
bool measuring_size(const char *option, const char *text, uint64_t *bytes, GError **error);

// Opens the results file, if one was asked for, and starts to catch Ctrl-C. It must not be one of
// the `inputs`.
bool measuring_begin(Output **output, char **inputs, GError **error);
// Saves what was measured and returns the exit status. Results that are cut short, by `*error` or
// an interrupt, never replace an earlier file: they are saved beside it.
int measuring_end(Output *output, json_t *results, GError **error);

// Duels, prints the table and adds it to the results.
bool measuring_duel(Workload *workload, GPtrArray *contenders, DuelOptions options, json_t *results,
                    GError **error);
