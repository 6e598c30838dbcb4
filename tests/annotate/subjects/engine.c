// An annotated game with an arena of its own. Compiles as C and as C++, for Linux and Windows.
#include <heapduel/annotate.h>
#include <heapduel/annotate_text.h>

#include <stdlib.h>
#include <string.h>

typedef struct {
    char *base;
    size_t used;
} Arena;

static int works;

static char *bump(Arena *arena, size_t size) {
    works++;
    if (arena->base == NULL) {
        arena->base = (char *)malloc(9000);
    }
    if (size > 9000 - arena->used) {
        return NULL;
    }
    arena->used += size;
    return arena->base + arena->used - size;
}

static char *push(Arena *arena, size_t size) {
    char *block = NULL;
    HD_ALLOC(arena, block, size, 0, block = bump(arena, size));
    return block;
}

static char *regrow(Arena *arena, char *old, size_t size) {
    char *block = push(arena, size);
    if (block != NULL) {
        HD_FREE(arena, old);
    }
    return block;
}

static char *resize(Arena *arena, char *block, size_t size) {
    HD_REALLOC(arena, block, block, size, block = regrow(arena, block, size));
    return block;
}

static void use_arenas(void) {
    Arena lazy = {NULL, 0};
    Arena early = {NULL, 0};
    HD_BACKING(early.base = (char *)malloc(9000));
    char *first = push(&lazy, 101);
    HD_ALLOC(&early, early.base, 102, 16, bump(&early, 102));
    HD_SCOPE_BEGIN("=sparks, \"hot\"", HD_LIVES_FRAME);
    char *mark = push(&lazy, 103);
    push(&lazy, 104);
    HD_SCOPE_END();
    HD_FREE_FROM(&lazy, mark);
    resize(&lazy, first, 99999);
    resize(&lazy, first, 105);
    resize(&lazy, NULL, 106);
    char *name = NULL;
    HD_STRING(&lazy, name, "secret", 6, name = push(&lazy, 7));
    HD_FREE_ALL(&lazy);
    HD_FREE(&lazy, name);
    HD_FREE(&early, early.base);
    free(realloc(lazy.base, 9001));
    free(early.base);
}

static void use_strings_and_resources(void) {
    static const char *const texts[] = {"secret", "Secret"};
    for (int i = 0; i < 2; i++) {
        char *copy = NULL;
        HD_STRING(NULL, copy, texts[i], strlen(texts[i]), copy = (char *)malloc(7));
        HD_FREE(NULL, copy);
        free(copy);
    }
    void *map = NULL;
    HD_RESOURCE(NULL, map, "secret.map", 500, map = malloc(500));
    HD_RESOURCE(NULL, map, "secret.map", 500, works++);
    HD_FREE(NULL, map);
    HD_FRAME();
    HD_FREE(NULL, map);
    free(map);
}

int play(void);
int play(void) {
    errno = EDOM;
    HD_LEVEL("town, \"old\"\nquarter");
    int kept_errno = errno == EDOM;
    HD_SCOPE_BEGIN("world", HD_LIVES_LEVEL);
    use_arenas();
    HD_SCOPE_END();
    use_strings_and_resources();
    HD_SCOPE_END();
    HD_FRAME();
    return kept_errno && works == 9 ? 0 : 1;
}

#ifndef PLUGIN
int main(void) {
    return play();
}
#endif
