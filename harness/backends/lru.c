#include "backends/unit.h"

static Source place(const UnitSpec *spec, const Request *request, unsigned *state) {
    (void)spec, (void)state;
    return request->kind == EVENT_RESOURCE ? SOURCE_LRU : SOURCE_BASE;
}

// The same work as a request under any other backend.
static void *load_from_base(uint64_t size, uint64_t touch_to) {
    char *resource = malloc(size);
    if (resource != NULL) {
        touch_pages(resource, 0, touch_to);
    }
    return resource;
}

static bool load(void *user, hd_lru_item *item, void *touch_to) {
    (void)user;
    item->value = load_from_base(item->size, *(uint64_t *)touch_to);
    return item->value != NULL;
}

static void release(void *user, hd_lru_item *item) {
    (void)user;
    free(item->value);
}

void *lru_request(Unit *unit, const char *name, uint64_t size, uint64_t touch_to, void **handle) {
    Cache *cache = &unit->cache;
    hd_lru_outcome outcome;
    hd_lru_item *item =
        hd_lru_acquire(&cache->lru, name, RESOURCE_NAME_LENGTH, size, &touch_to, &outcome);
    *handle = item;
    cache->loaded = outcome != HD_LRU_HIT;
    if (item != NULL) {
        cache->undersized_hits += item->size < size;
        return item->value;
    }
    cache->refused++;
    cache->refused_bytes += size;
    return load_from_base(size, touch_to);
}

static bool open_cache(Unit *unit, const UnitSpec *spec, hd_backing backing) {
    hd_lru_init(&unit->cache.lru, &(hd_lru_config){.budget = spec->parameters[LRU_BUDGET],
                                                   .load = load,
                                                   .release = release,
                                                   .backing = backing});
    return true;
}

static Tally tally(const Unit *unit) {
    const Cache *cache = &unit->cache;
    return (Tally){.hits = cache->lru.counters.hits,
                   .misses = cache->lru.counters.misses,
                   .missed_bytes = cache->lru.counters.missed_bytes,
                   .undersized_hits = cache->undersized_hits,
                   .refused = cache->refused,
                   .refused_bytes = cache->refused_bytes};
}

const Strategy lru_strategy = {
    .name = "lru",
    .summary = "keeps resources under a byte budget",
    .parameters = {[LRU_BUDGET] = {"budget", TRACE_MAX_BLOCK_SIZE}},
    .kinds = BIT(EVENT_RESOURCE),
    .needs_handles = true,
    .place = place,
    .room = room_unknown,
    .open = open_cache,
    .tally = tally,
};
