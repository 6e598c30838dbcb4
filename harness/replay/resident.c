#include "replay/resident.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

uint64_t resident_quick(int statm) {
    char text[128] = {0};
    if (pread(statm, text, sizeof text - 1, 0) <= 0) {
        return 0;
    }
    char *next = text + strcspn(text, " ");
    uint64_t resident = strtoull(next, &next, 10);
    uint64_t shared = strtoull(next, NULL, 10);
    return (resident - shared) * (uint64_t)getpagesize();
}

static uint64_t read_field(int smaps_rollup, const char *field) {
    char text[2048] = {0};
    const char *line =
        pread(smaps_rollup, text, sizeof text - 1, 0) > 0 ? strstr(text, field) : NULL;
    return line != NULL ? strtoull(line + strlen(field), NULL, 10) * 1024 : 0;
}

uint64_t resident_exact(int smaps_rollup) {
    return read_field(smaps_rollup, "\nAnonymous:");
}

uint64_t resident_in_huge_pages(int smaps_rollup) {
    return read_field(smaps_rollup, "\nAnonHugePages:");
}
