#include "backends/backend.h"

#include <dlfcn.h>
#include <strings.h>

extern const Allocator glibc_allocator, jemalloc_allocator, mimalloc_allocator, tcmalloc_allocator;
extern const Strategy roheap_strategy, pool_strategy, zone_strategy, strings_strategy, lru_strategy,
    own_strategy;

const Allocator *const allocators[] = {&glibc_allocator, &jemalloc_allocator, &mimalloc_allocator,
                                       &tcmalloc_allocator, NULL};

const Strategy *const strategies[STRATEGY_OWN + 1] = {
    [STRATEGY_ROHEAP] = &roheap_strategy, [STRATEGY_POOL] = &pool_strategy,
    [STRATEGY_ZONE] = &zone_strategy,     [STRATEGY_STRINGS] = &strings_strategy,
    [STRATEGY_LRU] = &lru_strategy,       [STRATEGY_OWN] = &own_strategy,
};

int allocator_find(const char *name) {
    for (int i = 0; allocators[i] != NULL; i++) {
        if (strcasecmp(name, allocators[i]->name) == 0) {
            return i;
        }
    }
    return -1;
}

int strategy_find(const char *name) {
    for (int i = 0; i < STRATEGY_COUNT; i++) {
        if (strcasecmp(name, strategies[i]->name) == 0) {
            return i;
        }
    }
    return -1;
}

uint64_t room_aligned(uint64_t size) {
    return ((size - (size != 0)) | (DEFAULT_ALIGN - 1)) + 1;
}

uint64_t room_unknown(uint64_t size) {
    (void)size;
    return 0;
}

void (*loaded_function(const char *name))(void) {
    void *address = dlsym(RTLD_DEFAULT, name);
    void (*function)(void);
    memcpy(&function, &address, sizeof function);
    return function;
}
