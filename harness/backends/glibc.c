#include "backends/backend.h"

#include <gnu/lib-names.h>
#include <gnu/libc-version.h>
#include <stdio.h>

static void version(char *text, size_t size) {
    snprintf(text, size, "%s", gnu_get_libc_version());
}

const Allocator glibc_allocator = {
    .name = "glibc",
    .package = "libc6",
    .sonames = {LIBC_SO},
    .built_in = true,
    .huge_pages = "GLIBC_TUNABLES=glibc.malloc.hugetlb=1",
    .version = version,
};
