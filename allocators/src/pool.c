#include <heapduel/pool.h>

#include "chain.h"
#include "debug.h"

enum { FIRST_CHUNK_SIZE = 512 };

static size_t natural_alignment(size_t size) {
    return hd_min(size & (~size + 1), HD_ALIGN);
}

bool hd_pool_init(hd_pool *pool, const hd_pool_config *config) {
    size_t size = hd_max(config->block_size, 1);
    size_t align = config->align ? config->align : natural_alignment(size);
    *pool = (hd_pool){.fixed = config->fixed, .backing = config->backing};
    if (size > HD_SIZE_MAX || !hd_is_alignment(align)) {
        return false;
    }
    pool->align = hd_max(align, _Alignof(void *));
    pool->block_size = hd_align_up(hd_max(size, sizeof(void *)), pool->align);
    pool->chunk_size = config->chunk_size ? config->chunk_size : HD_POOL_CHUNK_SIZE;
    return hd_pool_reserve(pool, config->reserve);
}

void hd_pool_destroy(hd_pool *pool) {
    if (HD_DEBUG) {
        hd_report_leaks(&pool->backing, "hd_pool", hd_ledger_live(pool->ledger));
        hd_ledger_free(&pool->ledger);
    }
    hd_chain_free(&pool->chunks, &pool->backing);
    *pool = (hd_pool){0};
}

bool hd_pool_start_singleton(hd_pool *pool, size_t size, size_t align,
                             const hd_pool_config *config) {
    hd_pool_config typed = config ? *config : (hd_pool_config){0};
    typed.block_size = size;
    typed.align = align;
    hd_pool_destroy(pool);
    return hd_pool_init(pool, &typed);
}

static hd_chunk *add_chunk(hd_pool *pool, size_t count) {
    if (count > HD_SIZE_MAX / pool->block_size) {
        return NULL;
    }
    return hd_chain_add(&pool->chunks, &pool->backing, count * pool->block_size, pool->align);
}

bool hd_pool_reserve(hd_pool *pool, size_t count) {
    size_t have = pool->block_size ? pool->chunks.bytes / pool->block_size : 0;
    bool reserved = count <= have || (pool->block_size && add_chunk(pool, count - have));
    pool->failures += !reserved;
    return reserved;
}

static bool open_next_chunk(hd_pool *pool) {
    hd_chunk *chunk = pool->chunk ? pool->chunk->next : pool->chunks.first;
    if (!chunk && !pool->fixed && pool->block_size) {
        size_t bytes = hd_min(hd_max(pool->chunks.bytes, FIRST_CHUNK_SIZE), pool->chunk_size);
        bytes = hd_chain_fit(&pool->backing, bytes, pool->align);
        chunk = add_chunk(pool, hd_max(bytes / pool->block_size, 1));
    }
    if (chunk) {
        pool->chunk = chunk;
        pool->cursor = chunk->begin;
        pool->end = chunk->end;
    }
    return chunk != NULL;
}

static void *next_returned(const void *block) {
    void *next;
    hd_reveal(block, sizeof next);
    memcpy(&next, block, sizeof next);
    hd_poison(block, sizeof next);
    return next;
}

void *hd_pool_take_slow(hd_pool *pool) {
    void *block = pool->returned;
    if (block) {
        pool->returned = next_returned(block);
    } else if (pool->cursor != pool->end || open_next_chunk(pool)) {
        block = (void *)pool->cursor;
        pool->cursor += pool->block_size;
    } else {
        pool->failures++;
        return NULL;
    }
    if (HD_DEBUG) {
        hd_ledger_set(&pool->ledger, block, true);
        hd_unpoison(block, pool->block_size);
    }
    return block;
}

#if HD_DEBUG
void hd_pool_return_checked(hd_pool *pool, void *block) {
    if (hd_ledger_verify(pool->ledger, block, &pool->backing, "hd_pool")) {
        hd_ledger_set(&pool->ledger, block, false);
        memcpy(block, &pool->returned, sizeof block);
        pool->returned = block;
        hd_poison(block, pool->block_size);
    }
}
#endif

/* Bytes handed out at least once since the last clear. A fresh block is taken only when all of
 * these are live, so this is also the peak since then. */
static size_t carved(const hd_pool *pool) {
    if (!pool->chunk) {
        return 0;
    }
    size_t bytes = pool->cursor - pool->chunk->begin;
    for (const hd_chunk *chunk = pool->chunks.first; chunk != pool->chunk; chunk = chunk->next) {
        bytes += chunk->end - chunk->begin;
    }
    return bytes;
}

void hd_pool_clear(hd_pool *pool) {
    pool->peak = hd_max(pool->peak, carved(pool));
    pool->returned = NULL;
    pool->chunk = NULL;
    pool->cursor = pool->end = 0;
    if (HD_DEBUG) {
        hd_ledger_retire_all(pool->ledger);
        hd_chain_poison(&pool->chunks);
    }
}

static bool chunk_holds(const hd_chunk *chunk, const void *block) {
    return (uintptr_t)block - chunk->begin < chunk->end - chunk->begin;
}

bool hd_pool_owns(const hd_pool *pool, const void *block) {
    const hd_chunk *chunk = pool->chunks.first;
    while (chunk && !chunk_holds(chunk, block)) {
        chunk = chunk->next;
    }
    return chunk != NULL;
}

hd_stats hd_pool_stats(const hd_pool *pool) {
    size_t used = carved(pool);
    size_t peak = hd_max(pool->peak, used);
    for (const void *block = pool->returned; block && used; block = next_returned(block)) {
        used -= pool->block_size;
    }
    return (hd_stats){
        .used = used, .peak = peak, .capacity = pool->chunks.bytes, .failures = pool->failures};
}

static bool was_carved(const hd_pool *pool, const void *block) {
    for (const hd_chunk *chunk = pool->chunks.first;; chunk = chunk->next) {
        if (chunk_holds(chunk, block)) {
            return ((uintptr_t)block - chunk->begin) % pool->block_size == 0 &&
                   (chunk != pool->chunk || (uintptr_t)block < pool->cursor);
        }
        if (chunk == pool->chunk) {
            return false;
        }
    }
}

bool hd_pool_check(const hd_pool *pool) {
    const hd_chunk *chunk = pool->chunk;
    if (!hd_chain_check(&pool->chunks, chunk)) {
        return false;
    }
    if (!chunk) {
        return !pool->returned && !pool->cursor && !pool->end;
    }
    if (pool->end != chunk->end || pool->cursor < chunk->begin || pool->cursor > pool->end ||
        (pool->cursor - chunk->begin) % pool->block_size != 0) {
        return false;
    }
    size_t live = carved(pool) / pool->block_size;
    for (const void *block = pool->returned; block; block = next_returned(block)) {
        if (live-- == 0 || !was_carved(pool, block)) {
            return false;
        }
    }
    return !HD_DEBUG || live == hd_ledger_live(pool->ledger);
}
