// heapduel's stored JSON files: results and plans.
#pragma once

#include <glib.h>
#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

#define JSON_MAX_FILE_BYTES (256 << 20)

// Reads a JSON object. An error names the line.
json_t *json_file_read(const char *path, GError **error);
// Checks `format` in `object`; `what` is "results" or "plan".
bool json_file_check_format(const json_t *object, int newest, const char *path, const char *what,
                            GError **error);
// A JSON string from any bytes, such as a file name.
json_t *json_text(const char *text);

void json_set_count(json_t *object, const char *key, uint64_t count);
// Infinities and NaN, which JSON lacks, become null.
void json_set_number(json_t *object, const char *key, double number);

// A member's value, or 0 or "" where it is absent or of another type.
uint64_t json_count(const json_t *object, const char *key);
double json_number(const json_t *object, const char *key);
const char *json_string_at(const json_t *object, const char *key);
// An array's numbers, for the caller to free; NULL if it has none.
double *json_numbers(const json_t *array, size_t *count);

// On standard output.
void json_print(const json_t *json);
