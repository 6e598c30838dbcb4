#include "trace/format/catalog_codec.h"

#include "trace/format/chunk.h"

static int compare_touches(gconstpointer left, gconstpointer right) {
    const Touch *a = left;
    const Touch *b = right;
    return (a->serial > b->serial) - (a->serial < b->serial);
}

// Stable, so that of two sizes for one block the later stays last.
void touches_sort(GArray *touches) {
    g_array_sort(touches, compare_touches);
}

static size_t total_size(const Column *columns) {
    size_t size = 0;
    for (size_t i = 0; i < CATALOG_COLUMNS; i++) {
        size += columns[i].size;
    }
    return size;
}

// Once this is false it stays so, and no table gets ahead of those that it refers to.
static bool has_room(const Column *columns) {
    return total_size(columns) < CHUNK_MAX_BYTES / 4;
}

static void put_step(Column *column, uint64_t *last, uint64_t value) {
    column_put(column, zigzag(value - *last));
    *last = value;
}

static uint64_t take_step(Cursor *cursor, uint64_t *last) {
    return *last += unzigzag(cursor_take(cursor));
}

static uint32_t take_step_below(Cursor *cursor, uint64_t *last, uint32_t limit) {
    uint64_t value = take_step(cursor, last);
    cursor->broken |= value >= limit;
    return value < limit ? (uint32_t)value : 0;
}

static void encode_symbols(const Catalog *catalog, uint32_t *next, Column *columns) {
    uint32_t count = 0;
    const uint32_t *named = catalog_named_locations(catalog, &count);
    uint64_t last_location = 0;
    uint64_t last_function = 0;
    for (; *next < count && has_room(columns); ++*next) {
        Location location = catalog_location(catalog, named[*next]);
        put_step(&columns[CATALOG_NAMED_LOCATIONS], &last_location, named[*next]);
        column_put(&columns[CATALOG_NAMED_LOCATIONS], location.symbol_count);
        for (uint32_t i = 0; i < location.symbol_count; i++) {
            put_step(&columns[CATALOG_SYMBOLS], &last_function, location.symbols[i].function);
            column_put(&columns[CATALOG_SYMBOLS], location.symbols[i].file);
            column_put(&columns[CATALOG_SYMBOLS], location.symbols[i].line);
        }
    }
}

static void decode_symbols(Catalog *catalog, Cursor *columns) {
    Cursor *named = &columns[CATALOG_NAMED_LOCATIONS];
    Cursor *fields = &columns[CATALOG_SYMBOLS];
    uint32_t names = catalog_name_count(catalog);
    uint64_t last_location = 0;
    uint64_t last_function = 0;
    while (cursor_more(named) && !fields->broken) {
        uint32_t location = take_step_below(named, &last_location, catalog_location_count(catalog));
        uint32_t count = cursor_take_below(named, CATALOG_MAX_SYMBOLS + 1);
        Symbol symbols[CATALOG_MAX_SYMBOLS];
        for (uint32_t i = 0; i < count; i++) {
            symbols[i].function = take_step_below(fields, &last_function, names);
            symbols[i].file = cursor_take_below(fields, names);
            symbols[i].line = (uint32_t)cursor_take(fields);
        }
        catalog_set_symbols(catalog, location, symbols, count);
    }
}

size_t catalog_encode(const Catalog *catalog, const GArray *touches, CatalogProgress *progress,
                      Column columns[CATALOG_COLUMNS]) {
    while (progress->names < catalog_name_count(catalog) && has_room(columns)) {
        column_put_text(&columns[CATALOG_NAMES], catalog_name(catalog, progress->names++));
    }
    uint64_t last = 0;
    while (progress->locations < catalog_location_count(catalog) && has_room(columns)) {
        Location location = catalog_location(catalog, progress->locations++);
        column_put(&columns[CATALOG_MODULES], location.module);
        put_step(&columns[CATALOG_OFFSETS], &last, location.offset);
    }
    encode_symbols(catalog, &progress->named_locations, columns);
    for (; progress->stacks < catalog_stack_count(catalog) && has_room(columns);
         progress->stacks++) {
        Stack stack = catalog_stack(catalog, progress->stacks);
        column_put(&columns[CATALOG_STACK_INNERS], progress->stacks - 1 - stack.inner);
        column_put(&columns[CATALOG_STACK_LOCATIONS], stack.location);
    }
    last = 0;
    while (progress->sites < catalog_site_count(catalog) && has_room(columns)) {
        Site site = catalog_site(catalog, progress->sites++);
        put_step(&columns[CATALOG_SITES], &last, site.stack);
        column_put(&columns[CATALOG_SITES], (uint64_t)site.subsystem << 2 | site.lifetime);
    }
    last = 0;
    while (progress->touches < touches->len && has_room(columns)) {
        Touch touch = g_array_index(touches, Touch, progress->touches++);
        put_step(&columns[CATALOG_TOUCHES], &last, touch.serial);
        column_put(&columns[CATALOG_TOUCHES], touch.bytes);
    }
    return total_size(columns);
}

static void decode_stacks(Catalog *catalog, Cursor *inners, Cursor *locations) {
    uint32_t location_count = catalog_location_count(catalog);
    for (uint32_t number = catalog_stack_count(catalog); cursor_more(inners); number++) {
        Stack stack = {.inner = number - 1 - cursor_take_below(inners, number),
                       .location = cursor_take_below(locations, location_count)};
        inners->broken |= catalog_add_stack(catalog, stack) != number;
    }
}

static void decode_sites(Catalog *catalog, Cursor *sites) {
    uint64_t last = 0;
    for (uint32_t number = catalog_site_count(catalog); cursor_more(sites); number++) {
        uint32_t stack = take_step_below(sites, &last, catalog_stack_count(catalog));
        uint32_t declared = cursor_take_below(sites, catalog_name_count(catalog) << 2);
        Site site = {stack, declared >> 2, (Lifetime)(declared & 3)};
        sites->broken |= catalog_add_site(catalog, site) != number;
    }
}

bool catalog_decode(Catalog *catalog, GArray *touches, Cursor columns[CATALOG_COLUMNS]) {
    Cursor *names = &columns[CATALOG_NAMES];
    for (uint32_t number = catalog_name_count(catalog); cursor_more(names); number++) {
        const char *name = cursor_take_text(names);
        names->broken |= catalog_add_name(catalog, name) != number;
    }
    uint64_t last = 0;
    while (cursor_more(&columns[CATALOG_MODULES]) && !columns[CATALOG_OFFSETS].broken) {
        uint32_t module = cursor_take_below(&columns[CATALOG_MODULES], catalog_name_count(catalog));
        catalog_add_location(catalog, module, take_step(&columns[CATALOG_OFFSETS], &last));
    }
    decode_symbols(catalog, columns);
    decode_stacks(catalog, &columns[CATALOG_STACK_INNERS], &columns[CATALOG_STACK_LOCATIONS]);
    decode_sites(catalog, &columns[CATALOG_SITES]);
    last = 0;
    while (cursor_more(&columns[CATALOG_TOUCHES])) {
        Touch touch = {.serial = take_step(&columns[CATALOG_TOUCHES], &last)};
        touch.bytes = cursor_take(&columns[CATALOG_TOUCHES]);
        g_array_append_val(touches, touch);
    }
    return cursors_spent(columns, CATALOG_COLUMNS);
}
