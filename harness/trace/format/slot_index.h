// Finds a live block's slot by its serial number. Most blocks die young, and are found in a ring.
// Those that outlive it move into groups of neighbours, which tend to die together.
#pragma once

#include "trace/id_map.h"

enum { SLOT_RING_SIZE = 1 << 16, SLOT_GROUP_SIZE = 64 };

// Values are not 0, which stands for a block that is gone.
typedef struct {
    uint32_t *ring;
    IdMap groups;
} SlotIndex;

void slot_index_init(SlotIndex *index);
void slot_index_destroy(SlotIndex *index);
void slot_index_age(SlotIndex *index, uint64_t first_serial);
uint32_t slot_index_take_old(SlotIndex *index, uint64_t serial);

// Serial numbers count up from 0 without a gap.
static inline void slot_index_add(SlotIndex *index, uint64_t serial, uint32_t value) {
    index->ring[serial % SLOT_RING_SIZE] = value;
    if ((serial + 1) % SLOT_GROUP_SIZE == 0) {
        slot_index_age(index, serial + 1 - SLOT_RING_SIZE);
    }
}

// Removes a serial number, and gives its value or 0. `next_serial` is the next to be added.
static inline uint32_t slot_index_take(SlotIndex *index, uint64_t serial, uint64_t next_serial) {
    uint64_t in_ring = SLOT_RING_SIZE - SLOT_GROUP_SIZE + next_serial % SLOT_GROUP_SIZE;
    if (next_serial - 1 - serial >= in_ring) {
        return slot_index_take_old(index, serial);
    }
    uint32_t value = index->ring[serial % SLOT_RING_SIZE];
    index->ring[serial % SLOT_RING_SIZE] = 0;
    return value;
}
