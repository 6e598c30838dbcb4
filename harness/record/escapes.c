#include "record/escapes.h"

#include "record/obstacle.h"
#include "support/error.h"

// A launcher stays below this.
enum { LAUNCHER_EVENTS = 100000 };

Escapes escapes_new(void) {
    return (Escapes){g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                     g_hash_table_new_full(NULL, NULL, NULL, g_free)};
}

void escapes_clear(Escapes *escapes) {
    g_hash_table_unref(escapes->told);
    g_hash_table_unref(escapes->expected);
}

void escapes_tell(Escapes *escapes, char *message) {
    if (g_hash_table_add(escapes->told, message)) {
        notice("%s", message);
    }
}

void escapes_note_exec(void *context, Capture *capture, const char *program, unsigned flags) {
    Escapes *escapes = context;
    char *obstacle = (flags & EXEC_FAILED) != 0 ? NULL : obstacle_find(program, flags);
    if ((flags & EXEC_REPLACES) != 0) {
        capture->replaced = (flags & EXEC_FAILED) == 0;
        escapes_note_arrival(escapes, capture->connection.pid);
        if (capture->replaced && obstacle == NULL) {
            escapes_expect(escapes, capture->connection.pid, program);
        }
    }
    if (obstacle != NULL) {
        escapes_tell(escapes, obstacle);
    }
}

void escapes_expect(Escapes *escapes, pid_t pid, const char *program) {
    g_hash_table_insert(escapes->expected, GINT_TO_POINTER(pid), g_strdup(program));
}

void escapes_note_arrival(Escapes *escapes, pid_t pid) {
    g_hash_table_remove(escapes->expected, GINT_TO_POINTER(pid));
}

void escapes_tell_missing(Escapes *escapes) {
    GHashTableIter each;
    g_hash_table_iter_init(&each, escapes->expected);
    for (void *program = NULL; g_hash_table_iter_next(&each, NULL, &program);) {
        escapes_tell(escapes, obstacle_never_connected(program));
    }
}

bool escapes_is_launcher(const Capture *capture) {
    return capture_events(capture) < LAUNCHER_EVENTS &&
           (capture->replaced || g_str_has_prefix(capture->path, "/usr/bin/") ||
            g_str_has_prefix(capture->path, "/bin/"));
}

bool escapes_left_only_launcher(const Escapes *escapes, const Capture *busiest) {
    return g_hash_table_size(escapes->told) > 0 && escapes_is_launcher(busiest);
}
