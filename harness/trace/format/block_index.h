// Finds a live block by its serial number. Most blocks die young, and are found in a ring. Those
// that outlive it move into groups of neighbours, which tend to die together. Slots come in no
// order, so a table by slot would miss the cache at most events.
#pragma once

#include "trace/id_map.h"

enum {
    BLOCK_RING_SIZE = 1 << 16,
    BLOCK_GROUP_SIZE = 64,
    BLOCK_RING_GROUPS = BLOCK_RING_SIZE / BLOCK_GROUP_SIZE,
};

typedef struct {
    uint64_t size_and_flags;
    uint32_t site;
    uint32_t slot;
} LiveBlock;

// The slot of what is given for a block that is not live.
#define BLOCK_GONE UINT32_MAX

typedef struct BlockGroup BlockGroup;

typedef struct {
    LiveBlock ring[BLOCK_RING_SIZE];
    uint64_t live[BLOCK_RING_GROUPS]; // one bit for each place in the ring
    IdMap groups;
    BlockGroup *recent; // the last one looked up, or NULL
    uint64_t recent_key;
} BlockIndex;

// `index` must be all zeros.
void block_index_init(BlockIndex *index);
void block_index_destroy(BlockIndex *index);
void block_index_age(BlockIndex *index, uint64_t first_serial);
LiveBlock block_index_take_old(BlockIndex *index, uint64_t serial);

static inline uint64_t *block_index_live_bits(BlockIndex *index, uint64_t serial) {
    return &index->live[serial / BLOCK_GROUP_SIZE % BLOCK_RING_GROUPS];
}

static inline uint64_t block_index_bit(uint64_t serial) {
    return UINT64_C(1) << serial % BLOCK_GROUP_SIZE;
}

// Serial numbers count up from 0 without a gap.
static inline void block_index_add(BlockIndex *index, uint64_t serial, LiveBlock block) {
    index->ring[serial % BLOCK_RING_SIZE] = block;
    *block_index_live_bits(index, serial) |= block_index_bit(serial);
    if ((serial + 1) % BLOCK_GROUP_SIZE == 0) {
        block_index_age(index, serial + 1 - BLOCK_RING_SIZE);
    }
}

// Removes a serial number, and gives its block. `next_serial` is the next to be added.
static inline LiveBlock block_index_take(BlockIndex *index, uint64_t serial, uint64_t next_serial) {
    uint64_t in_ring = BLOCK_RING_SIZE - BLOCK_GROUP_SIZE + next_serial % BLOCK_GROUP_SIZE;
    if (next_serial - 1 - serial >= in_ring) {
        return block_index_take_old(index, serial);
    }
    uint64_t *live = block_index_live_bits(index, serial);
    if ((*live & block_index_bit(serial)) == 0) {
        return (LiveBlock){.slot = BLOCK_GONE};
    }
    *live &= ~block_index_bit(serial);
    return index->ring[serial % BLOCK_RING_SIZE];
}
