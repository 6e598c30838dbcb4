// The workloads that come with heapduel, as workloads/index.ini lists them.
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
    char *name;
    char *path;
    char *kind;      // as workload_kind gives it
    char *about;     // the game, its version and what it does
    bool by_default; // `run` takes it when given no workload
} Bundled;

// An array of Bundled.
GPtrArray *bundled_list(GError **error);
