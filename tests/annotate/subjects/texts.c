// Blocks that hold text, and blocks that only seem to.
#include "record/subjects/check.h"

#include <heapduel/annotate.h>
#include <stdio.h>
#include <stdlib.h>

static char *kept[5000];

static char *block_of(const char *bytes, size_t length, size_t size) {
    return memcpy(calloc(1, size), bytes, length);
}

static void kinds(char **arguments) {
    (void)arguments;
    free(strdup("secret"));
    kept[0] = strdup("secret");
    free(block_of("s\xc3\xa9"
                  "cre",
                  6, 7));
    free(block_of("roomy", 5, 20));
    free(block_of("no end!!", 8, 8));
    free(block_of("bell\a", 5, 6));
    free(block_of("\xe9t\xe9", 3, 4));
    free(realloc(strdup("resized text"), 13));
    HD_BACKING(kept[1] = strdup("hidden text"));
    free(kept[1]);
    kept[1] = malloc(1 << 20);
    CHECK(posix_memalign((void **)&kept[2], 64, 30) == 0);
}

static void many(char **arguments) {
    (void)arguments;
    for (int i = 0; i < 5000; i++) {
        char name[16];
        snprintf(name, sizeof name, "item %03d", i % 100);
        kept[i] = strdup(name);
        if (i % 2 == 1) {
            free(kept[i / 2]);
        }
    }
}

int main(int argc, char **argv) {
    (void)argc;
    return play_scene(argv, (Scene[]){{"kinds", kinds}, {"many", many}, {0}});
}
