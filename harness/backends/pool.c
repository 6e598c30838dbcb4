#include "backends/unit.h"

enum { DEFAULT_SIZE_LIMIT = 256 };

static uint64_t size_limit(const UnitSpec *spec) {
    uint64_t limit = spec->parameters[POOL_SIZE_LIMIT];
    return limit != 0 ? limit : DEFAULT_SIZE_LIMIT;
}

static Source place(const UnitSpec *spec, const Request *request, unsigned *state) {
    (void)state;
    return request->size <= size_limit(spec) && request->align <= DEFAULT_ALIGN ? SOURCE_POOL
                                                                                : SOURCE_BASE;
}

static bool open_pools(Unit *unit, const UnitSpec *spec, UnitSetting setting) {
    hd_poolset_config config = {.max_size = room_aligned(size_limit(spec)),
                                .backing = setting.backing};
    bool ready = hd_poolset_init(&unit->pools, &config);
    for (size_t i = 0; ready && i < unit->pools.count; i++) {
        ready = spec->reserve[i] == 0 || hd_pool_reserve(&unit->pools.pools[i], spec->reserve[i]);
    }
    return ready;
}

const Strategy pool_strategy = {
    .name = "pool",
    .summary = "one pool a size, for small blocks",
    .parameters = {[POOL_SIZE_LIMIT] = {"size_limit", HD_POOLSET_MAX_POOLS *DEFAULT_ALIGN}},
    .kinds = ANY_KIND,
    .place = place,
    .room = room_aligned,
    .open = open_pools,
};
