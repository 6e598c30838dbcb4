#include "memory.h"

// Replay finds the zone's size by a trial. Here it is generous: untouched pages cost nothing.
enum { ZONE_SIZE = 1 << 30, CACHE_BUDGET = 128 << 20 };

Native native;

static bool load_item(void *user, hd_lru_item *item, void *loader) {
    (void)user;
    item->value = or_quit(malloc(item->size));
    (*(Loader **)loader)(item->value, item->size, hd_lru_name(item, NULL));
    return true;
}

static void release_item(void *user, hd_lru_item *item) {
    (void)user;
    free(item->value);
}

// Only the zone takes memory before its first request, so the unused structures cost nothing.
void native_start(void) {
    for (size_t i = 0; i < LIFETIME_LIMIT; i++) {
        hd_roheap_init(&native.heaps[i].heap, NULL);
    }
    hd_poolset_init(&native.pools, &(hd_poolset_config){.max_size = POOL_SIZE_LIMIT});
    hd_strings_init(&native.strings, NULL);
    hd_lru_init(
        &native.cache,
        &(hd_lru_config){.budget = CACHE_BUDGET, .load = load_item, .release = release_item});
    if (runs(ON_ZONE) && !hd_zone_init(&native.zone, &(hd_zone_config){.size = ZONE_SIZE})) {
        out_of_memory();
    }
}

void native_stop(void) {
    for (size_t i = 0; i < LIFETIME_LIMIT; i++) {
        hd_roheap_free_all(&native.heaps[i].heap);
    }
    hd_poolset_destroy(&native.pools);
    hd_strings_destroy(&native.strings);
    hd_lru_destroy(&native.cache);
    if (runs(ON_ZONE)) {
        hd_zone_destroy(&native.zone);
    }
}
