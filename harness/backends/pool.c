#include "backends/unit.h"

enum { DEFAULT_SIZE_LIMIT = 256 };

uint64_t pool_size_limit(const UnitSpec *spec) {
    uint64_t limit = spec->parameters[POOL_SIZE_LIMIT];
    return limit != 0 ? limit : DEFAULT_SIZE_LIMIT;
}

uint64_t pool_step(const UnitSpec *spec) {
    uint64_t step = DEFAULT_ALIGN;
    while (step * HD_POOLSET_MAX_POOLS < pool_size_limit(spec)) {
        step *= 2;
    }
    return step;
}

static Source place(const UnitSpec *spec, const Request *request, unsigned *state) {
    (void)state;
    return request->size <= pool_size_limit(spec) && request->align <= DEFAULT_ALIGN ? SOURCE_POOL
                                                                                     : SOURCE_BASE;
}

static bool open_pools(Unit *unit, const UnitSpec *spec, hd_backing backing) {
    hd_poolset_config config = {
        .step = pool_step(spec), .max_size = pool_size_limit(spec), .backing = backing};
    bool ready = hd_poolset_init(&unit->pools, &config);
    for (size_t i = 0; ready && i < unit->pools.count; i++) {
        ready = spec->reserve[i] == 0 || hd_pool_reserve(&unit->pools.pools[i], spec->reserve[i]);
    }
    return ready;
}

const Strategy pool_strategy = {
    .name = "pool",
    .summary = "one pool a size, for small blocks",
    .parameters = {[POOL_SIZE_LIMIT] = {"size_limit", 64 << 10}},
    .kinds = ANY_KIND,
    .place = place,
    .room = room_aligned,
    .open = open_pools,
};
