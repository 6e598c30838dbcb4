#include "backends/backend.h"

#include <stdio.h>

typedef const char *TcVersion(int *major, int *minor, const char **patch);

static void version(char *text, size_t size) {
    TcVersion *tc_version = (TcVersion *)loaded_function("tc_version");
    snprintf(text, size, "%s", tc_version != NULL ? tc_version(NULL, NULL, NULL) : "");
}

const Allocator tcmalloc_allocator = {
    .name = "tcmalloc",
    .package = "libtcmalloc-minimal4",
    .sonames = {"libtcmalloc_minimal.so.4", "libtcmalloc.so.4"},
    .version = version,
};
