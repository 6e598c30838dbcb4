/* Pools: blocks of one size, for bullets and particles.
 *
 *     [chunk: used free used][chunk: used used free |cursor    end][reserved chunk]
 *
 * Returned blocks form a list, and are taken again before any untouched one. Blocks have no headers
 * and never move. base.h has the rules on failure and threads; they hold for singletons too. */
#ifndef HEAPDUEL_POOL_H
#define HEAPDUEL_POOL_H

#include "base.h"

#include <string.h>

#if HD_DEBUG
#define hd_pool_take_slow hd_pool_take_slow_debug
#endif

#ifdef __cplusplus
extern "C" {
#endif

#define HD_POOL_CHUNK_SIZE ((size_t)64 * 1024)

typedef struct hd_pool_config {
    size_t block_size;
    /* 0 picks the largest power of two that divides block_size, up to HD_ALIGN. */
    size_t align;
    /* Blocks to make room for at once. */
    size_t reserve;
    /* Never grow, except by hd_pool_reserve. */
    bool fixed;
    /* Chunks start at 512 bytes and double up to this size. 0 picks HD_POOL_CHUNK_SIZE. */
    size_t chunk_size;
    hd_backing backing;
} hd_pool_config;

typedef struct hd_pool { /* private */
    void *returned;
    uintptr_t cursor, end;
    size_t block_size, align, chunk_size;
    struct hd_chunk *chunk;
    hd_chain chunks;
    size_t peak;
    uint64_t failures;
    struct hd_ledger *ledger;
    hd_backing backing;
    bool fixed;
} hd_pool;

/* False if the reserve cannot be had, or if the size or alignment is impossible. The pool is then
 * empty, and safe to use and to destroy. */
bool hd_pool_init(hd_pool *pool, const hd_pool_config *config);

/* Gives all memory back. Debug builds report blocks that were neither returned nor cleared. */
void hd_pool_destroy(hd_pool *pool);

/* Makes room for `count` blocks in all, so that taking them asks nothing of the backing. */
bool hd_pool_reserve(hd_pool *pool, size_t count);

/* Takes every block back at once and keeps the memory. O(chunks). */
void hd_pool_clear(hd_pool *pool);

/* Whether `block` lies in the pool's memory. O(chunks). */
bool hd_pool_owns(const hd_pool *pool, const void *block);

/* O(returned blocks): take and return keep no counter, so this counts. */
hd_stats hd_pool_stats(const hd_pool *pool);

/* Whether the pool's invariants hold. O(returned blocks x chunks) at worst. */
bool hd_pool_check(const hd_pool *pool);

/* Private. */
void *hd_pool_take_slow(hd_pool *pool);
void hd_pool_return_checked(hd_pool *pool, void *block);

/* Private: the fast path, which is also valid on a pool that is all zeros. */
static inline bool hd_pool_take_ready(hd_pool *pool, void **block) {
    if (HD_DEBUG) {
        return false;
    }
    void *first = pool->returned;
    if (HD_LIKELY(first != NULL)) {
        memcpy(&pool->returned, first, sizeof first);
        *block = first;
        return true;
    }
    if (HD_LIKELY(pool->cursor != pool->end)) {
        *block = (void *)pool->cursor;
        pool->cursor += pool->block_size;
        return true;
    }
    return false;
}

/* O(1). */
static inline void *hd_pool_take(hd_pool *pool) {
    void *block;
    return hd_pool_take_ready(pool, &block) ? block : hd_pool_take_slow(pool);
}

/* O(1). `block` came from this pool, or is NULL. */
static inline void hd_pool_return(hd_pool *pool, void *block) {
    if (HD_LIKELY(block != NULL)) {
#if HD_DEBUG
        hd_pool_return_checked(pool, block);
#else
        memcpy(block, &pool->returned, sizeof block);
        pool->returned = block;
#endif
    }
}

/* Private: (re)starts a singleton for a type, whatever size and alignment `config` has. */
bool hd_pool_start_singleton(hd_pool *pool, size_t size, size_t align,
                             const hd_pool_config *config);

/* Private: a singleton that nobody started grows from malloc. */
static inline hd_pool *hd_pool_singleton(hd_pool *pool, size_t size, size_t align) {
    if (pool->block_size == 0) {
        hd_pool_start_singleton(pool, size, align, NULL);
    }
    return pool;
}

#ifdef __cplusplus
}
#endif

/* Private: one zeroed pool in the program, however many C and C++ files define it. */
#ifdef _WIN32
#define HD_MERGED __declspec(selectany)
#else
#define HD_MERGED __attribute__((weak))
#endif
#ifdef __cplusplus
#define HD_ALIGNOF alignof
#define HD_SHARED_POOL(name)                                                                       \
    extern "C" {                                                                                   \
    HD_MERGED hd_pool name = {};                                                                   \
    }
#else
#define HD_ALIGNOF _Alignof
#define HD_SHARED_POOL(name) HD_MERGED hd_pool name = {0};
#endif
#ifdef __GNUC__
#define HD_MAYBE_UNUSED __attribute__((unused))
#else
#define HD_MAYBE_UNUSED
#endif

/* Gives the type with the typedef name `Type` one pool in the whole program. Put it in the type's
 * header, followed by a semicolon. It defines:
 *
 *     Type *Type_take(void);
 *     void Type_return(Type *object);
 *     bool Type_pool_start(const hd_pool_config *config);   optional; drops what the pool held
 *     hd_pool *Type_pool(void);                             to reserve, clear, measure or destroy
 */
/* NOLINTBEGIN(bugprone-macro-parentheses): a type cannot stand in parentheses. */
#define HD_POOL_SINGLETON(Type)                                                                    \
    HD_SHARED_POOL(hd_singleton_##Type)                                                            \
    HD_MAYBE_UNUSED static inline hd_pool *Type##_pool(void) {                                     \
        return hd_pool_singleton(&hd_singleton_##Type, sizeof(Type), HD_ALIGNOF(Type));            \
    }                                                                                              \
    HD_MAYBE_UNUSED static inline bool Type##_pool_start(const hd_pool_config *config) {           \
        return hd_pool_start_singleton(&hd_singleton_##Type, sizeof(Type), HD_ALIGNOF(Type),       \
                                       config);                                                    \
    }                                                                                              \
    HD_MAYBE_UNUSED static inline Type *Type##_take(void) {                                        \
        void *block;                                                                               \
        return (Type *)(hd_pool_take_ready(&hd_singleton_##Type, &block)                           \
                            ? block                                                                \
                            : hd_pool_take_slow(Type##_pool()));                                   \
    }                                                                                              \
    HD_MAYBE_UNUSED static inline void Type##_return(Type *object) {                               \
        hd_pool_return(&hd_singleton_##Type, object);                                              \
    }                                                                                              \
    struct hd_singleton_end
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
