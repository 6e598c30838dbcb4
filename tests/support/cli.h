// Runs the built heapduel as a user would, in a scratch folder. Includes cmocka.
#pragma once

#include "support/json.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

// The text stays valid until the scratch folder is left.
typedef struct {
    int status; // the exit status, or 128 plus the signal
    const char *out;
    const char *err;
} Outcome;

// Group or test set-up and tear-down: enter a new empty folder; leave and remove it.
int scratch_enter(void **state);
int scratch_leave(void **state);

// Runs a bash command line in which `heapduel` is the built program.
Outcome shell(const char *format, ...) G_GNUC_PRINTF(1, 2);
// The same, but fails the test unless the status is 0, and returns standard output.
const char *shell_ok(const char *format, ...) G_GNUC_PRINTF(1, 2);

void write_file(const char *path, const char *text);
// Parses JSON or fails the test. The scratch folder owns the value.
json_t *parse_json(const char *text);
// The member at a path such as "heapduel.rows.0.status"; fails the test if there is none.
json_t *member(json_t *json, const char *path);
double number_at(json_t *json, const char *path);
const char *string_at(json_t *json, const char *path);

void assert_contains(const char *text, const char *part);
void assert_near(double value, double expected, double tolerance);

// The path of a file under $HEAPDUEL_TEST_DATA; skips the test without that variable.
const char *outside_data(const char *name);

// Imports a text trace, given whole, or as a header and the awk statements that print its rows.
void import_trace(const char *path, const char *csv);
void generate_trace(const char *path, const char *header, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
// The rows of `heapduel run ARGUMENTS`, with one repetition unless they say otherwise.
json_t *run_rows(const char *arguments);
