#include "support/cli.h"

#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static char *folder;
static GPtrArray *texts;
static json_t *values;

static char *keep(char *text) {
    g_ptr_array_add(texts, text);
    return text;
}

int scratch_enter(void **state) {
    (void)state;
    texts = g_ptr_array_new_with_free_func(g_free);
    values = json_array();
    folder = keep(g_dir_make_tmp("heapduel-test-XXXXXX", NULL));
    g_setenv("PATH", keep(g_strconcat(HEAPDUEL_BUILD_DIR, ":", g_getenv("PATH"), NULL)), TRUE);
    return folder != NULL ? chdir(folder) : -1;
}

int scratch_leave(void **state) {
    (void)state;
    int status = chdir("/") | shell("rm -rf %s", keep(g_shell_quote(folder))).status;
    g_ptr_array_unref(texts);
    json_decref(values);
    return status;
}

static Outcome run_line(char *line) {
    char *out = NULL;
    char *err = NULL;
    int status = 0;
    assert_true(g_spawn_sync(NULL, (char *[]){"bash", "-o", "pipefail", "-c", line, NULL}, NULL,
                             G_SPAWN_SEARCH_PATH, NULL, NULL, &out, &err, &status, NULL));
    return (Outcome){WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), keep(out),
                     keep(err)};
}

Outcome shell(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *line = keep(g_strdup_vprintf(format, arguments));
    va_end(arguments);
    return run_line(line);
}

const char *shell_ok(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *line = keep(g_strdup_vprintf(format, arguments));
    va_end(arguments);
    Outcome outcome = run_line(line);
    if (outcome.status != 0) {
        fail_msg("`%s` gave status %d:\n%s%s", line, outcome.status, outcome.out, outcome.err);
    }
    return outcome.out;
}

void write_file(const char *path, const char *text) {
    assert_true(
        g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0666, NULL));
}

json_t *parse_json(const char *text) {
    json_error_t problem;
    json_t *json = json_loads(text, 0, &problem);
    if (json == NULL) {
        fail_msg("not JSON (%s):\n%s", problem.text, text);
    }
    json_array_append_new(values, json);
    return json;
}

json_t *member(json_t *json, const char *path) {
    g_auto(GStrv) steps = g_strsplit(path, ".", -1);
    for (char **step = steps; *step != NULL && json != NULL; step++) {
        json = json_is_array(json) ? json_array_get(json, strtoul(*step, NULL, 10))
                                   : json_object_get(json, *step);
    }
    if (json == NULL) {
        fail_msg("no member %s", path);
    }
    return json;
}

double number_at(json_t *json, const char *path) {
    assert_true(json_is_number(member(json, path)));
    return json_number_value(member(json, path));
}

const char *string_at(json_t *json, const char *path) {
    assert_true(json_is_string(member(json, path)));
    return json_string_value(member(json, path));
}

void assert_contains(const char *text, const char *part) {
    if (strstr(text, part) == NULL) {
        fail_msg("\"%s\" is not in:\n%s", part, text);
    }
}

const char *outside_data(const char *name) {
    const char *root = g_getenv("HEAPDUEL_TEST_DATA");
    if (root == NULL) {
        print_message("skipped: HEAPDUEL_TEST_DATA is not set\n");
        skip();
    }
    return keep(g_build_filename(root, name, NULL));
}

void import_trace(const char *path, const char *csv) {
    write_file("imported.csv", csv);
    shell_ok("heapduel import --format csv imported.csv -o %s", path);
}

void generate_trace(const char *path, const char *header, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *statements = keep(g_strdup_vprintf(format, arguments));
    va_end(arguments);
    shell_ok("awk 'BEGIN { OFS = \",\"; print \"%s\"; %s }' >generated.csv && "
             "heapduel import --format csv generated.csv -o %s",
             header, statements, path);
}

json_t *run_rows(const char *arguments) {
    const char *text =
        shell_ok("heapduel run -n 1 %s -o rows.json >&2 && cat rows.json", arguments);
    return member(parse_json(text), "heapduel.rows");
}

void assert_near(double value, double expected, double tolerance) {
    if (!(ABS(value - expected) <= tolerance)) {
        fail_msg("%.10g is not within %g of %.10g", value, tolerance, expected);
    }
}
