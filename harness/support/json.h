// heapduel's stored JSON files: results and plans.
#pragma once

#include <glib.h>
#include <jansson.h>
#include <stdbool.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

#define JSON_MAX_FILE_BYTES (256 << 20)

// Reads a JSON object. An error names the line.
json_t *json_file_read(const char *path, GError **error);
// Checks `format` in `object`; `what` is "results" or "plan".
bool json_file_check_format(const json_t *object, int newest, const char *path, const char *what,
                            GError **error);
// A JSON string from any bytes, such as a file name.
json_t *json_text(const char *text);
