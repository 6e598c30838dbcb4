// A map from any 64-bit number to a non-zero one, for the per-event look-ups that GHashTable is too
// slow for. Its hash is seeded at random, so no pattern of keys makes it slow.
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint64_t key;
    uint64_t value; // 0: vacant
} IdEntry;

typedef struct {
    IdEntry *entries;
    size_t mask;
    size_t count;
    uint64_t seed;
} IdMap;

void id_map_init(IdMap *map);
void id_map_destroy(IdMap *map);
void id_map_clear(IdMap *map);
void id_map_grow(IdMap *map);

// A bijection in which every bit of `value` moves the low bits.
static inline uint64_t id_mix(uint64_t value) {
    value = (value ^ value >> 32) * UINT64_C(0x9e3779b97f4a7c15);
    value = (value ^ value >> 29) * UINT64_C(0xd6e8feb86659fd93);
    return value ^ value >> 32;
}

static inline size_t id_map_home(const IdMap *map, uint64_t key) {
    return id_mix(key + map->seed) & map->mask;
}

// The key's entry, or the vacant one where it would go. Valid until the map next changes.
static inline IdEntry *id_map_find(const IdMap *map, uint64_t key) {
    size_t at = id_map_home(map, key);
    while (map->entries[at].value != 0 && map->entries[at].key != key) {
        at = (at + 1) & map->mask;
    }
    return &map->entries[at];
}

// Fills the vacant entry that id_map_find gave for `key`.
static inline void id_map_fill(IdMap *map, IdEntry *vacant, uint64_t key, uint64_t value) {
    *vacant = (IdEntry){key, value};
    if (++map->count > map->mask / 2) {
        id_map_grow(map);
    }
}

static inline void id_map_remove(IdMap *map, IdEntry *entry) {
    size_t hole = (size_t)(entry - map->entries);
    for (size_t at = (hole + 1) & map->mask; map->entries[at].value != 0;
         at = (at + 1) & map->mask) {
        size_t from_home = (at - id_map_home(map, map->entries[at].key)) & map->mask;
        if (from_home >= ((at - hole) & map->mask)) {
            map->entries[hole] = map->entries[at];
            hole = at;
        }
    }
    map->entries[hole].value = 0;
    map->count--;
}

// Numbers keys from 0 in order of first appearance.
static inline uint32_t id_map_number(IdMap *map, uint64_t key) {
    IdEntry *entry = id_map_find(map, key);
    if (entry->value != 0) {
        return (uint32_t)(entry->value - 1);
    }
    id_map_fill(map, entry, key, map->count + 1);
    return (uint32_t)(map->count - 1);
}
