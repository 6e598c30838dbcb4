// Scenes about which calls are recorded, and how.
#include "check.h"

#include <dlfcn.h>
#include <errno.h>
#include <malloc.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>

// NOLINTBEGIN(clang-analyzer-unix.Malloc,clang-analyzer-optin.portability.UnixAPI)
static volatile size_t odd_alignment = 48;
static volatile size_t too_much = SIZE_MAX / 2;

static void family(char **arguments) {
    (void)arguments;
    errno = EDOM;
    void *block = realloc(NULL, 101);
    block = reallocarray(block, 2, 101); // NOLINT(bugprone-suspicious-realloc-usage)
    CHECK(realloc(block, 0) == NULL);
    free(NULL);
    free(malloc(0));
    free(calloc(3, 101));
    free(memalign(odd_alignment, 104));
    free(aligned_alloc(128, 256));
    CHECK(posix_memalign(&block, 256, 106) == 0);
    free(block);
    free(valloc(107));
    free(pvalloc(108));
    free(strdup("seven.."));
    free(strndup("seven..", 2));
    CHECK(errno == EDOM);
}

static void failures(char **arguments) {
    (void)arguments;
    char *block = strdup("kept");
    CHECK(malloc(too_much) == NULL && errno == ENOMEM);
    errno = 0;
    CHECK(calloc(too_much, 4) == NULL && errno == ENOMEM);
    errno = 0;
    CHECK(realloc(block, too_much) == NULL && errno == ENOMEM);
    errno = 0;
    CHECK(reallocarray(block, too_much, 4) == NULL && errno == ENOMEM);
    void *untouched = block;
    CHECK(posix_memalign(&untouched, 3, 10) == EINVAL && untouched == block);
    CHECK(strcmp(block, "kept") == 0);
    free(block);
}

static void large(char **arguments) {
    (void)arguments;
    enum { MIB = 1 << 20 };
    char *freed = malloc(64 * MIB);
    char *grown = malloc(65 * MIB);
    char *kept = calloc(67, MIB);
    memset(freed, 1, 8 * MIB);
    memset(grown, 1, 16 * MIB);
    memset(kept, 1, 32 * MIB);
    free(freed);
    char *moved = realloc(grown, 66 * MIB);
    memset(moved, 1, 24 * MIB);
    free(moved);
}

enum { RACERS = 4, ROUNDS = 100000, SHELVES = 8, FIRST_SIZE = 1100 };
static void *_Atomic shelves[SHELVES];

// Each realloc adds a fixed step to the size, so that one given to the wrong block shows.
static void *race_one(void *seed) {
    unsigned state = (unsigned)(uintptr_t)seed;
    for (int i = 0; i < ROUNDS; i++) {
        size_t size = FIRST_SIZE + (size_t)rand_r(&state) % 500;
        void *block = realloc(malloc(size), size + 1000);
        free(atomic_exchange(&shelves[rand_r(&state) % SHELVES], block));
    }
    return NULL;
}

static void race(char **arguments) {
    (void)arguments;
    mallopt(M_ARENA_MAX, 1); // so that threads get each other's addresses
    pthread_t threads[RACERS];
    for (uintptr_t i = 0; i < RACERS; i++) {
        CHECK(pthread_create(&threads[i], NULL, race_one, (void *)i) == 0);
    }
    for (int i = 0; i < RACERS; i++) {
        pthread_join(threads[i], NULL);
    }
    for (int i = 0; i < SHELVES; i++) {
        free(shelves[i]);
    }
}

// Loads, runs and unloads each named plugin; their blocks have 7001 bytes, 7002 and so on.
static void plugins(char **names) {
    for (size_t size = 7001; *names != NULL; names++, size++) {
        void *plugin = dlopen(*names, RTLD_NOW);
        CHECK(plugin != NULL && chdir("/") == 0);
        void *address = dlsym(plugin, "plugin_run");
        void (*run)(size_t) = NULL;
        memcpy(&run, &address, sizeof run);
        run(size);
        CHECK(dlclose(plugin) == 0);
    }
}
// NOLINTEND(clang-analyzer-unix.Malloc,clang-analyzer-optin.portability.UnixAPI)

int main(int argc, char **argv) {
    CHECK(argc > 1);
    return play_scene(argv, (const Scene[]){{"family", family},
                                            {"failures", failures},
                                            {"large", large},
                                            {"race", race},
                                            {"plugins", plugins},
                                            {0}});
}
