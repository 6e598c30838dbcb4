// What events refer to by number: names, code locations, call stacks and sites.
// In each table, entry 0 exists from the start and means "none". Adding a name, stack or site that
// is already there gives its number again.
#pragma once

#include "trace/event.h"

#include <stddef.h>

typedef struct Catalog Catalog;

// One function at a location. Fields other than `line` are name numbers.
typedef struct {
    uint32_t function; // demangled
    uint32_t file;
    uint32_t line;
} Symbol;

// A return address. With inlining it has several symbols, the innermost first; unnamed, none.
typedef struct {
    uint32_t module; // name of the program or library, without its folder
    uint64_t offset; // within the module
    const Symbol *symbols;
    uint32_t symbol_count;
} Location;

// Stacks are a tree rooted at the allocator: a stack is a shorter one plus one caller further out.
typedef struct {
    uint32_t inner;    // the stack without its outermost frame
    uint32_t location; // that frame
} Stack;

// Where a request came from. `subsystem` (a name) and `lifetime` are what the game declared.
typedef struct {
    uint32_t stack;
    uint32_t subsystem;
    Lifetime lifetime;
} Site;

// Frames further out, symbols further out and the rest of a longer name are left off.
#define CATALOG_MAX_DEPTH 128
#define CATALOG_MAX_SYMBOLS 256
#define CATALOG_MAX_NAME_BYTES 16384

Catalog *catalog_new(void);
void catalog_free(Catalog *catalog);

// Names are kept as valid UTF-8, with other bytes replaced. NULL and "" give 0.
uint32_t catalog_add_name(Catalog *catalog, const char *text);
// Always a new entry: callers look addresses up themselves.
uint32_t catalog_add_location(Catalog *catalog, uint32_t module, uint64_t offset);
// Once a location, at any time before the trace is finished.
void catalog_set_symbols(Catalog *catalog, uint32_t location, const Symbol *symbols,
                         uint32_t count);
uint32_t catalog_add_stack(Catalog *catalog, Stack stack);
uint32_t catalog_add_site(Catalog *catalog, Site site);

// Counts include entry 0.
uint32_t catalog_name_count(const Catalog *catalog);
uint32_t catalog_location_count(const Catalog *catalog);
uint32_t catalog_stack_count(const Catalog *catalog);
uint32_t catalog_site_count(const Catalog *catalog);

const char *catalog_name(const Catalog *catalog, uint32_t name);
// `symbols` stays valid until symbols are next set.
Location catalog_location(const Catalog *catalog, uint32_t location);
Stack catalog_stack(const Catalog *catalog, uint32_t stack);
Site catalog_site(const Catalog *catalog, uint32_t site);

// The locations that have symbols, in the order in which they got them.
const uint32_t *catalog_named_locations(const Catalog *catalog, uint32_t *count);

// Writes the stack's locations, the innermost first, and returns how many there are.
size_t catalog_unfold_stack(const Catalog *catalog, uint32_t stack,
                            uint32_t locations[CATALOG_MAX_DEPTH]);
