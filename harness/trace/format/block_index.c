#include "trace/format/block_index.h"

#include <glib.h>

// A group of at least this many places gives back the dead ones once three in four are.
enum { WORTH_SHRINKING = 16 };

enum { CACHE_LINE = 64, LINES_AHEAD = 6 };

struct BlockGroup {
    uint64_t stored; // one bit for each serial number that has a place in `blocks`
    uint64_t live;
    uint32_t stored_count;
    uint32_t live_count;
    LiveBlock blocks[];
};

void block_index_init(BlockIndex *index) {
    id_map_init(&index->groups);
}

void block_index_destroy(BlockIndex *index) {
    for (size_t i = 0; i <= index->groups.mask; i++) {
        g_free((BlockGroup *)(uintptr_t)index->groups.entries[i].value);
    }
    id_map_destroy(&index->groups);
}

// The compiler's own is a call into a shared library on baseline x86-64.
static uint32_t count_bits(uint64_t bits) {
    bits -= bits >> 1 & UINT64_MAX / 3;
    bits = (bits & UINT64_MAX / 5) + (bits >> 2 & UINT64_MAX / 5);
    bits = (bits + (bits >> 4)) & UINT64_MAX / 17;
    return (uint32_t)(bits * (UINT64_MAX / 255) >> 56);
}

static BlockGroup *group_new(uint64_t live) {
    uint32_t count = count_bits(live);
    BlockGroup *group = g_malloc(sizeof(BlockGroup) + count * sizeof(LiveBlock));
    *group = (BlockGroup){live, live, count, count};
    return group;
}

void block_index_age(BlockIndex *index, uint64_t first_serial) {
    uint64_t *live = block_index_live_bits(index, first_serial);
    if (*live == 0) {
        return;
    }
    const LiveBlock *places = &index->ring[first_serial % BLOCK_RING_SIZE];
    BlockGroup *group = group_new(*live);
    LiveBlock *next = group->blocks;
    for (uint64_t left = *live; left != 0; left &= left - 1) {
        *next++ = places[__builtin_ctzll(left)];
    }
    *live = 0;
    uint64_t key = first_serial / BLOCK_GROUP_SIZE;
    id_map_fill(&index->groups, id_map_find(&index->groups, key), key, (uintptr_t)group);
}

static LiveBlock group_block(const BlockGroup *group, uint64_t bit) {
    return group->blocks[count_bits(group->stored & (bit - 1))];
}

static void shrink_recent(BlockIndex *index) {
    g_autofree BlockGroup *old = g_steal_pointer(&index->recent);
    IdEntry *entry = id_map_find(&index->groups, index->recent_key);
    if (old->live == 0) {
        id_map_remove(&index->groups, entry);
        return;
    }
    index->recent = group_new(old->live);
    LiveBlock *next = index->recent->blocks;
    for (uint64_t left = old->live; left != 0; left &= left - 1) {
        *next++ = group_block(old, left & (0 - left));
    }
    entry->value = (uintptr_t)index->recent;
}

LiveBlock block_index_take_old(BlockIndex *index, uint64_t serial) {
    uint64_t key = serial / BLOCK_GROUP_SIZE;
    if (index->recent == NULL || key != index->recent_key) {
        index->recent = (BlockGroup *)(uintptr_t)id_map_find(&index->groups, key)->value;
        index->recent_key = key;
        // The block's place depends on the group's head: do not wait for them one after the other.
        for (size_t line = 1; line <= LINES_AHEAD; line++) {
            __builtin_prefetch((const void *)((uintptr_t)index->recent + line * CACHE_LINE));
        }
    }
    BlockGroup *group = index->recent;
    uint64_t bit = block_index_bit(serial);
    if (group == NULL || (group->live & bit) == 0) {
        return (LiveBlock){.slot = BLOCK_GONE};
    }
    LiveBlock block = group_block(group, bit);
    group->live &= ~bit;
    if (--group->live_count == 0 ||
        (group->stored_count >= WORTH_SHRINKING && group->live_count <= group->stored_count / 4)) {
        shrink_recent(index);
    }
    return block;
}
