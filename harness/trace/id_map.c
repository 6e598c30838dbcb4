#include "trace/id_map.h"

#include "trace/huge_pages.h"

#include <glib.h>
#include <string.h>

enum { FIRST_CAPACITY = 256 };

void id_map_init(IdMap *map) {
    *map = (IdMap){
        .entries = g_new0(IdEntry, FIRST_CAPACITY),
        .mask = FIRST_CAPACITY - 1,
        .seed = (uint64_t)g_random_int() << 32 | g_random_int(),
    };
}

void id_map_destroy(IdMap *map) {
    g_clear_pointer(&map->entries, g_free);
}

void id_map_clear(IdMap *map) {
    memset(map->entries, 0, (map->mask + 1) * sizeof(IdEntry));
    map->count = 0;
}

void id_map_grow(IdMap *map) {
    g_autofree IdEntry *old = map->entries;
    size_t capacity = map->mask + 1;
    map->entries = g_new0(IdEntry, 2 * capacity);
    ask_for_huge_pages(map->entries, 2 * capacity * sizeof(IdEntry));
    map->mask = 2 * capacity - 1;
    for (size_t i = 0; i < capacity; i++) {
        if (old[i].value != 0) {
            *id_map_find(map, old[i].key) = old[i];
        }
    }
}
