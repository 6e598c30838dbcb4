#include "backends/backend.h"

#include <stdio.h>

// The number is the version without its dots.
static void version(char *text, size_t size) {
    int (*mi_version)(void) = (int (*)(void))loaded_function("mi_version");
    int number = mi_version != NULL ? mi_version() : 0;
    if (number >= 100 && number < 1000) {
        snprintf(text, size, "%d.%d.%d", number / 100, number / 10 % 10, number % 10);
    } else if (number != 0) {
        snprintf(text, size, "%d", number);
    }
}

const Allocator mimalloc_allocator = {
    .name = "mimalloc",
    .package = "libmimalloc-dev",
    .sonames = {"libmimalloc.so.2", "libmimalloc.so.3", "libmimalloc.so.1"},
    .huge_pages = "MIMALLOC_LARGE_OS_PAGES=1",
    .version = version,
};
