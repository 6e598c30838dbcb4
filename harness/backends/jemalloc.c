#include "backends/backend.h"

#include <stdio.h>

typedef int Mallctl(const char *name, void *value, size_t *size, void *new_value, size_t new_size);

static void version(char *text, size_t size) {
    Mallctl *mallctl = (Mallctl *)loaded_function("mallctl");
    const char *full = "";
    if (mallctl != NULL) {
        mallctl("version", &full, &(size_t){sizeof full}, NULL, 0);
    }
    snprintf(text, size, "%.*s", (int)strcspn(full, "-"), full);
}

const Allocator jemalloc_allocator = {
    .name = "jemalloc",
    .package = "libjemalloc2",
    .sonames = {"libjemalloc.so.2"},
    .huge_pages = "MALLOC_CONF=thp:always",
    .version = version,
};
