// The backends' interface. Each has a file of its own and a line in registry.c.
// This folder is linked into the worker, so it uses libc and the allocators library alone.
#pragma once

#include "trace/event.h"

#include <heapduel/poolset.h>

// A system allocator: a library that serves malloc.
typedef struct {
    const char *name;
    const char *package;    // Debian's
    const char *sonames[4]; // tried in order
    bool built_in;          // needs no preloading
    const char *huge_pages; // the NAME=VALUE that makes it ask for them, if it has one
    // Called in a worker in which the library serves malloc.
    void (*version)(char *text, size_t size);
} Allocator;

// Where a block comes from. The fast path of each is in unit.h, to be inlined into the replay loop.
#define EACH_SOURCE(X)                                                                             \
    X(SOURCE_BASE)                                                                                 \
    X(SOURCE_POOL)                                                                                 \
    X(SOURCE_ROHEAP)                                                                               \
    X(SOURCE_ZONE_GLOBAL)                                                                          \
    X(SOURCE_ZONE_LEVEL)                                                                           \
    X(SOURCE_ZONE_TEMP)                                                                            \
    X(SOURCE_STRINGS)                                                                              \
    X(SOURCE_LRU)                                                                                  \
    X(SOURCE_OWN)
#define AS_ENUMERATOR(source) source,
typedef enum { EACH_SOURCE(AS_ENUMERATOR) SOURCE_COUNT } Source;

#define BIT(number) (1U << (number))
// A free gives nothing back.
#define BUMP_ONLY_SOURCES (BIT(SOURCE_ROHEAP) | BIT(SOURCE_ZONE_GLOBAL) | BIT(SOURCE_ZONE_LEVEL))
// Several live blocks may be the same memory.
#define SHARED_SOURCES (BIT(SOURCE_STRINGS) | BIT(SOURCE_LRU))
// A block has a handle, unless the base allocator stood in for the source.
#define HANDLE_SOURCES (BIT(SOURCE_LRU) | BIT(SOURCE_OWN))
// A free is told the size.
#define SIZED_SOURCES (BIT(SOURCE_POOL) | BIT(SOURCE_ZONE_TEMP) | BIT(SOURCE_OWN))

#define DEFAULT_ALIGN HD_ALIGN
enum { MAX_UNITS = 64, MAX_PARAMETERS = 2, RESOURCE_NAME_LENGTH = 24 };

// What malloc promises: enough for any object of that size.
static inline uint64_t natural_align(uint64_t size) {
    uint64_t align = DEFAULT_ALIGN;
    while (align > size && align > 1) {
        align /= 2;
    }
    return align;
}

typedef enum {
    STRATEGY_ROHEAP,
    STRATEGY_POOL,
    STRATEGY_ZONE,
    STRATEGY_STRINGS,
    STRATEGY_LRU,
    STRATEGY_COUNT,
    STRATEGY_OWN = STRATEGY_COUNT, // a user's, which has a path instead of a name
} StrategyId;

// Each strategy's parameters. 0 picks the default.
enum { ROHEAP_PAGE_SIZE };
enum { POOL_SIZE_LIMIT };
enum { ZONE_SIZE };
enum { STRINGS_IN_ROHEAP };
enum { LRU_BUDGET };

// One instance of a strategy.
typedef struct {
    uint64_t strategy; // StrategyId
    uint64_t parameters[MAX_PARAMETERS];
    uint32_t reserve[HD_POOLSET_MAX_POOLS]; // pool: blocks reserved for each size
} UnitSpec;

typedef struct Unit Unit;

typedef struct {
    EventOp kind;
    uint64_t size; // a string's NUL included
    uint64_t align;
    Lifetime lifetime; // never undeclared
} Request;

// What a unit knows only after it has run.
typedef struct {
    uint64_t region_peak_bytes[3]; // zone: global, level and temporary
    uint64_t hits, misses, missed_bytes;
    uint64_t undersized_hits;        // the cached resource was smaller than the one asked for
    uint64_t refused, refused_bytes; // requests that it passed on to the base allocator
} Tally;

typedef struct {
    const char *name;
    uint64_t most;
} Parameter;

typedef struct {
    const char *name;
    const char *summary;
    Parameter parameters[MAX_PARAMETERS];
    unsigned kinds; // a BIT for each EventOp that it can serve
    // A BIT for each Source that is given back at such a mark, if nothing in it is live.
    unsigned recycled_at_frame;
    unsigned recycled_at_level;
    bool needs_handles;

    // While compiling. Returns SOURCE_BASE to decline. `state` is the unit's own, and starts at 0.
    Source (*place)(const UnitSpec *spec, const Request *request, unsigned *state);
    // The bytes that a request takes up, or 0 if that is unknown.
    uint64_t (*room)(uint64_t size);

    // In the worker. The last two may be NULL.
    bool (*open)(Unit *unit, const UnitSpec *spec, hd_backing backing);
    void (*recycle)(Unit *unit, Source source);
    Tally (*tally)(const Unit *unit);
} Strategy;

extern const Allocator *const allocators[]; // NULL-terminated; the first is the default base
extern const Strategy *const strategies[STRATEGY_OWN + 1];

// An index, or -1. Letter case does not matter.
int allocator_find(const char *name);
int strategy_find(const char *name);

#define OWN_STRATEGY_SYMBOL "heapduel_backend"
// In the worker. Returns NULL, or why the library cannot be used.
const char *own_strategy_load(const char *path);

// A pool serves sizes up to its limit, and has one pool for each multiple of its step.
uint64_t pool_size_limit(const UnitSpec *spec);
uint64_t pool_step(const UnitSpec *spec);

// For the backends' own use.
#define ANY_KIND (BIT(EVENT_ALLOC) | BIT(EVENT_STRING) | BIT(EVENT_RESOURCE))
uint64_t room_aligned(uint64_t size);
uint64_t room_unknown(uint64_t size);
// A function of the loaded allocator, or NULL. Cast it to its type.
void (*loaded_function(const char *name))(void);
