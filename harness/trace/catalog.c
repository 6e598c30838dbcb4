#include "trace/catalog.h"

#include "trace/id_map.h"

#include <glib.h>
#include <string.h>
#include <xxhash.h>

typedef struct {
    uint64_t offset;
    uint32_t module;
    uint32_t first_symbol;
    uint32_t symbol_count;
} StoredLocation;

struct Catalog {
    GStringChunk *text;
    GPtrArray *names;
    GHashTable *name_numbers;
    GArray *locations; // StoredLocation
    GArray *symbols;
    GArray *named_locations; // uint32_t
    GArray *stacks;
    GByteArray *depths; // of each stack
    IdMap stack_numbers;
    GArray *sites;
    IdMap site_numbers;
};

static guint hash_name(gconstpointer name) {
    return (guint)XXH3_64bits(name, strlen(name));
}

static GArray *table_with_none(guint entry_size) {
    return g_array_set_size(g_array_new(false, true, entry_size), 1);
}

Catalog *catalog_new(void) {
    Catalog *catalog = g_new(Catalog, 1);
    *catalog = (Catalog){
        .text = g_string_chunk_new(1 << 16),
        .names = g_ptr_array_new(),
        .name_numbers = g_hash_table_new(hash_name, g_str_equal),
        .locations = table_with_none(sizeof(StoredLocation)),
        .symbols = table_with_none(sizeof(Symbol)),
        .named_locations = g_array_new(false, false, sizeof(uint32_t)),
        .stacks = table_with_none(sizeof(Stack)),
        .depths = g_byte_array_append(g_byte_array_new(), &(uint8_t){0}, 1),
        .sites = table_with_none(sizeof(Site)),
    };
    g_ptr_array_add(catalog->names, "");
    id_map_init(&catalog->stack_numbers);
    id_map_init(&catalog->site_numbers);
    id_map_number(&catalog->stack_numbers, 0);
    id_map_number(&catalog->site_numbers, 0);
    return catalog;
}

void catalog_free(Catalog *catalog) {
    if (catalog == NULL) {
        return;
    }
    g_string_chunk_free(catalog->text);
    g_ptr_array_unref(catalog->names);
    g_hash_table_unref(catalog->name_numbers);
    g_array_unref(catalog->locations);
    g_array_unref(catalog->symbols);
    g_array_unref(catalog->named_locations);
    g_array_unref(catalog->stacks);
    g_byte_array_unref(catalog->depths);
    id_map_destroy(&catalog->stack_numbers);
    g_array_unref(catalog->sites);
    id_map_destroy(&catalog->site_numbers);
    g_free(catalog);
}

static uint32_t find_name(const Catalog *catalog, const char *text) {
    return GPOINTER_TO_UINT(g_hash_table_lookup(catalog->name_numbers, text));
}

uint32_t catalog_add_name(Catalog *catalog, const char *text) {
    if (text == NULL || text[0] == '\0') {
        return 0;
    }
    uint32_t name = find_name(catalog, text);
    if (name != 0) {
        return name;
    }
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    if (strlen(valid) > CATALOG_MAX_NAME_BYTES) {
        *g_utf8_prev_char(valid + CATALOG_MAX_NAME_BYTES + 1) = '\0';
    }
    name = find_name(catalog, valid);
    if (name == 0) {
        name = catalog->names->len;
        char *kept = g_string_chunk_insert(catalog->text, valid);
        g_ptr_array_add(catalog->names, kept);
        g_hash_table_insert(catalog->name_numbers, kept, GUINT_TO_POINTER(name));
    }
    return name;
}

uint32_t catalog_add_location(Catalog *catalog, uint32_t module, uint64_t offset) {
    StoredLocation location = {.offset = offset, .module = module};
    return g_array_append_val(catalog->locations, location)->len - 1;
}

void catalog_set_symbols(Catalog *catalog, uint32_t location, const Symbol *symbols,
                         uint32_t count) {
    StoredLocation *stored = &g_array_index(catalog->locations, StoredLocation, location);
    if (location == 0 || count == 0 || stored->symbol_count != 0) {
        return;
    }
    stored->first_symbol = catalog->symbols->len;
    stored->symbol_count = MIN(count, CATALOG_MAX_SYMBOLS);
    g_array_append_vals(catalog->symbols, symbols, stored->symbol_count);
    g_array_append_val(catalog->named_locations, location);
}

uint32_t catalog_add_stack(Catalog *catalog, Stack stack) {
    uint8_t depth = catalog->depths->data[stack.inner];
    if (depth == CATALOG_MAX_DEPTH) {
        return stack.inner;
    }
    uint32_t number =
        id_map_number(&catalog->stack_numbers, (uint64_t)stack.inner << 32 | stack.location);
    if (number == catalog->stacks->len) {
        g_array_append_val(catalog->stacks, stack);
        g_byte_array_append(catalog->depths, &(uint8_t){(uint8_t)(depth + 1)}, 1);
    }
    return number;
}

uint32_t catalog_add_site(Catalog *catalog, Site site) {
    uint64_t key = (uint64_t)site.stack << 32 | (uint64_t)site.subsystem << 2 | site.lifetime;
    uint32_t number = id_map_number(&catalog->site_numbers, key);
    if (number == catalog->sites->len) {
        g_array_append_val(catalog->sites, site);
    }
    return number;
}

uint32_t catalog_name_count(const Catalog *catalog) {
    return catalog->names->len;
}

uint32_t catalog_location_count(const Catalog *catalog) {
    return catalog->locations->len;
}

uint32_t catalog_stack_count(const Catalog *catalog) {
    return catalog->stacks->len;
}

uint32_t catalog_site_count(const Catalog *catalog) {
    return catalog->sites->len;
}

const char *catalog_name(const Catalog *catalog, uint32_t name) {
    return g_ptr_array_index(catalog->names, name);
}

Location catalog_location(const Catalog *catalog, uint32_t location) {
    StoredLocation stored = g_array_index(catalog->locations, StoredLocation, location);
    return (Location){
        .module = stored.module,
        .offset = stored.offset,
        .symbols = &g_array_index(catalog->symbols, Symbol, stored.first_symbol),
        .symbol_count = stored.symbol_count,
    };
}

Stack catalog_stack(const Catalog *catalog, uint32_t stack) {
    return g_array_index(catalog->stacks, Stack, stack);
}

Site catalog_site(const Catalog *catalog, uint32_t site) {
    return g_array_index(catalog->sites, Site, site);
}

const uint32_t *catalog_named_locations(const Catalog *catalog, uint32_t *count) {
    *count = catalog->named_locations->len;
    return (const void *)catalog->named_locations->data;
}

size_t catalog_unfold_stack(const Catalog *catalog, uint32_t stack,
                            uint32_t locations[CATALOG_MAX_DEPTH]) {
    size_t depth = catalog->depths->data[stack];
    for (size_t i = depth; i > 0; i--) {
        Stack node = catalog_stack(catalog, stack);
        locations[i - 1] = node.location;
        stack = node.inner;
    }
    return depth;
}
