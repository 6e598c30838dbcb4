#include "measure/live_proof.h"

#include "support/error.h"

#include <sys/stat.h>

static bool same_file(const char *one, const char *other) {
    struct stat first;
    struct stat second;
    return stat(one, &first) == 0 && stat(other, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

bool live_proof_check(const char *testimony_path, const char *game, int pid, const char *library,
                      GError **error) {
    g_autofree char *bytes = NULL;
    gsize size;
    if (!g_file_get_contents(testimony_path, &bytes, &size, error)) {
        return false;
    }
    g_autoptr(GHashTable) arrived = g_hash_table_new(g_int_hash, g_int_equal);
    g_autoptr(GHashTable) awaited = g_hash_table_new(g_int_hash, g_int_equal);
    g_hash_table_insert(awaited, &pid, (char *)game);
    for (size_t i = 0; i < size / sizeof(Testimony); i++) {
        Testimony *said = (Testimony *)(void *)bytes + i;
        if (said->saw == SAW_ARRIVAL && !same_file(said->library, library)) {
            return error_set(error, "malloc in %s is served by %s, not by %s", said->program,
                             said->library, library);
        }
        if (said->saw == SAW_ARRIVAL || said->saw == SAW_EXEC_FAILED) {
            g_hash_table_add(arrived, &said->pid);
            g_hash_table_remove(awaited, &said->pid);
        } else if (said->saw == SAW_EXEC || !g_hash_table_contains(arrived, &said->pid)) {
            g_hash_table_insert(awaited, &said->pid, said->program);
        }
    }
    g_autoptr(GList) silent = g_hash_table_get_values(awaited);
    return silent == NULL ||
           error_set(error,
                     "LD_PRELOAD did not reach %s, so its allocator is unknown: it is statically "
                     "linked, setuid or 32-bit, or its launcher drops LD_PRELOAD",
                     (const char *)silent->data);
}
