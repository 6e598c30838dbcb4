#include "support/json.h"

#include "support/error.h"

#include <math.h>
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
        return error_set(error, "%s: not a heapduel %s file: it has no whole number as its format",
                         path, what);
    }
    return format <= newest ||
           error_set(error,
                     "%s: %s format %lld is newer than this heapduel reads (%d); upgrade heapduel",
                     path, what, format, newest);
}

json_t *json_text(const char *text) {
    g_autofree char *valid = g_utf8_make_valid(text != NULL ? text : "", -1);
    return json_string(valid);
}

void json_set_count(json_t *object, const char *key, uint64_t count) {
    json_object_set_new(object, key, json_integer((json_int_t)MIN(count, INT64_MAX)));
}

void json_set_number(json_t *object, const char *key, double number) {
    json_object_set_new(object, key, isfinite(number) ? json_real(number) : json_null());
}

uint64_t json_count(const json_t *object, const char *key) {
    json_int_t count = json_integer_value(json_object_get(object, key));
    return count > 0 ? (uint64_t)count : 0;
}

double json_number(const json_t *object, const char *key) {
    return json_number_value(json_object_get(object, key));
}

const char *json_string_at(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text != NULL ? text : "";
}

double *json_numbers(const json_t *array, size_t *count) {
    *count = json_array_size(array);
    double *numbers = g_new(double, *count);
    for (size_t i = 0; i < *count; i++) {
        numbers[i] = json_number_value(json_array_get(array, i));
    }
    return numbers;
}

void json_print(const json_t *json) {
    json_dumpf(json, stdout, JSON_INDENT(1) | JSON_REAL_PRECISION(12));
    putchar('\n');
}
