#include "support/json.h"

#include "support/error.h"

#include <sys/stat.h>

json_t *json_file_read(const char *path, GError **error) {
    struct stat status;
    if (stat(path, &status) != 0) {
        error_errno(error, "cannot read %s", path);
        return NULL;
    }
    if (!S_ISREG(status.st_mode) || status.st_size > JSON_MAX_FILE_BYTES) {
        error_set(error, "%s: not a regular file of at most %d MiB", path,
                  JSON_MAX_FILE_BYTES >> 20);
        return NULL;
    }
    g_autofree char *text = NULL;
    gsize size = 0;
    if (!g_file_get_contents(path, &text, &size, error)) {
        return NULL;
    }
    size_t mark = g_str_has_prefix(text, "\xEF\xBB\xBF") ? 3 : 0; // as Windows editors save
    json_error_t problem;
    json_t *json = json_loadb(text + mark, size - mark, JSON_REJECT_DUPLICATES, &problem);
    if (json == NULL) {
        error_set(error, "%s:%d: not valid UTF-8 JSON: %s", path, problem.line, problem.text);
    } else if (!json_is_object(json)) {
        error_set(error, "%s:1: expected a JSON object", path);
        g_clear_pointer(&json, json_decref);
    }
    return json;
}

bool json_file_check_format(const json_t *object, int newest, const char *path, const char *what,
                            GError **error) {
    json_int_t format = json_integer_value(json_object_get(object, "format"));
    if (format < 1) {
        return error_set(error, "%s: not a heapduel %s file: it has no format number", path, what);
    }
    return format <= newest ||
           error_set(error,
                     "%s: %s format %lld is newer than this heapduel reads (%d); upgrade heapduel",
                     path, what, format, newest);
}

json_t *json_text(const char *text) {
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return json_string(valid);
}
