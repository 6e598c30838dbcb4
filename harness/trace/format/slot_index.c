#include "trace/format/slot_index.h"

#include <glib.h>
#include <string.h>

typedef struct {
    uint64_t stored; // one bit for each serial number that has a place in `values`
    uint64_t live;
    uint32_t values[];
} Group;

void slot_index_init(SlotIndex *index) {
    index->ring = g_new0(uint32_t, SLOT_RING_SIZE);
    id_map_init(&index->groups);
}

void slot_index_destroy(SlotIndex *index) {
    for (size_t i = 0; i <= index->groups.mask; i++) {
        g_free((Group *)(uintptr_t)index->groups.entries[i].value);
    }
    id_map_destroy(&index->groups);
    g_free(index->ring);
}

void slot_index_age(SlotIndex *index, uint64_t first_serial) {
    uint32_t *places = &index->ring[first_serial % SLOT_RING_SIZE];
    uint32_t any = 0;
    for (size_t i = 0; i < SLOT_GROUP_SIZE; i++) {
        any |= places[i];
    }
    if (any == 0) {
        return;
    }
    uint32_t values[SLOT_GROUP_SIZE];
    uint64_t live = 0;
    size_t count = 0;
    for (size_t i = 0; i < SLOT_GROUP_SIZE; i++) {
        values[count] = places[i];
        live |= (uint64_t)(places[i] != 0) << i;
        count += places[i] != 0;
    }
    memset(places, 0, sizeof values);
    Group *group = g_malloc(sizeof(Group) + count * sizeof(uint32_t));
    group->stored = group->live = live;
    memcpy(group->values, values, count * sizeof(uint32_t));
    uint64_t key = first_serial / SLOT_GROUP_SIZE;
    id_map_fill(&index->groups, id_map_find(&index->groups, key), key, (uintptr_t)group);
}

uint32_t slot_index_take_old(SlotIndex *index, uint64_t serial) {
    IdEntry *entry = id_map_find(&index->groups, serial / SLOT_GROUP_SIZE);
    Group *group = (Group *)(uintptr_t)entry->value;
    uint64_t bit = UINT64_C(1) << serial % SLOT_GROUP_SIZE;
    if (group == NULL || (group->live & bit) == 0) {
        return 0;
    }
    uint32_t value = group->values[__builtin_popcountll(group->stored & (bit - 1))];
    group->live &= ~bit;
    if (group->live == 0) {
        g_free(group);
        id_map_remove(&index->groups, entry);
    }
    return value;
}
