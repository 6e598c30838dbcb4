// Catalog chunks: what the catalog has gained since the chunk before, and the touched sizes that
// became known only after their block's event was written.
#pragma once

#include "trace/catalog.h"
#include "trace/format/column.h"

#include <glib.h>

// Unpacked, over all of a trace's catalog chunks. It bounds what a reader holds.
#define CATALOG_MAX_STORED_BYTES (UINT64_C(512) << 20)

enum {
    CATALOG_NAMES,
    CATALOG_MODULES,
    CATALOG_OFFSETS,
    CATALOG_NAMED_LOCATIONS,
    CATALOG_SYMBOLS,
    CATALOG_STACK_INNERS,
    CATALOG_STACK_LOCATIONS,
    CATALOG_SITES,
    CATALOG_TOUCHES,
    CATALOG_COLUMNS,
};

// How much of the block with this serial number was used.
typedef struct {
    uint64_t serial;
    uint64_t bytes;
} Touch;

void touches_sort(GArray *touches);

// How far each table has been written.
typedef struct {
    uint32_t names, locations, named_locations, stacks, sites, touches;
} CatalogProgress;

#define CATALOG_NOTHING_WRITTEN ((CatalogProgress){1, 1, 0, 1, 1, 0})

// Encodes at most one chunk's worth, and returns its size: 0 once nothing is left.
size_t catalog_encode(const Catalog *catalog, const GArray *touches, CatalogProgress *progress,
                      Column columns[CATALOG_COLUMNS]);
bool catalog_decode(Catalog *catalog, GArray *touches, Cursor columns[CATALOG_COLUMNS]);
