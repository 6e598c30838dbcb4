#include "backends/unit.h"

#include <dlfcn.h>

static const hd_backend *loaded;

const char *own_strategy_load(const char *path) {
    void *library = dlopen(path, RTLD_NOW);
    loaded = library != NULL ? dlsym(library, OWN_STRATEGY_SYMBOL) : NULL;
    if (loaded == NULL) {
        return dlerror();
    }
    if (loaded->version != HD_BACKEND_VERSION) {
        return "its version is not this heapduel's HD_BACKEND_VERSION";
    }
    return loaded->alloc == NULL || loaded->free == NULL ? "it lacks alloc or free" : NULL;
}

static Source place(const UnitSpec *spec, const Request *request, unsigned *state) {
    (void)spec, (void)request, (void)state;
    return SOURCE_OWN;
}

static bool start(Unit *unit, const UnitSpec *spec, hd_backing backing) {
    (void)spec, (void)backing;
    unit->own =
        (OwnStrategy){.calls = *loaded, .state = loaded->start != NULL ? loaded->start() : NULL};
    return true;
}

static void recycle(Unit *unit, Source source) {
    (void)source;
    if (unit->own.calls.reset != NULL) {
        unit->own.calls.reset(unit->own.state);
    }
}

static Tally tally(const Unit *unit) {
    return (Tally){.refused = unit->own.refused, .refused_bytes = unit->own.refused_bytes};
}

const Strategy own_strategy = {
    .name = "own",
    .kinds = ANY_KIND,
    .recycled_at_frame = BIT(SOURCE_OWN),
    .recycled_at_level = BIT(SOURCE_OWN),
    .needs_handles = true,
    .place = place,
    .room = room_unknown,
    .open = start,
    .recycle = recycle,
    .tally = tally,
};
