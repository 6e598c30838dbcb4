// The results file: Google Benchmark's JSON plus a `heapduel` object. docs/results.md has the
// fields.
#pragma once

#include "measure/race.h"
#include "replay/base.h"
#include "replay/job.h"

#include <jansson.h>

enum { RESULTS_FORMAT = 1 };

// The `heapduel` object, with no rows yet. `kind` is "replay" or "live".
json_t *results_new(const char *kind, bool huge_pages);

// Appends a row with the fields that every kind has, and returns it for more.
json_t *results_add_row(json_t *results, const char *workload, const char *backend, Outcome outcome,
                        const char *reason, const Entrant *entrant);
void results_warn(json_t *results, const char *format, ...) G_GNUC_PRINTF(2, 3);
// Warns if the rows from `first_row` on are too noisy to compare well.
void results_check_noise(json_t *results, size_t first_row);

json_t *comparison_json(Comparison comparison);
// `library` and `version` are what a probe found, or NULL.
json_t *base_json(const Base *base, const char *library, const char *version);

// The exit status: 1 if a row failed or, where backends were `named`, is missing.
int results_status(const json_t *results, bool named);

// The whole file, around the `heapduel` object.
json_t *results_document(json_t *results);
// Checks a whole file that was read from `path`, and returns its `heapduel` object.
json_t *results_of_document(const json_t *document, const char *path, GError **error);
