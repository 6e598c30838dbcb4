// The programs and libraries that another tool saw loaded, which turn its addresses into locations.
#pragma once

#include "trace/catalog.h"

#include <glib.h>

typedef struct Modules Modules;

// A loadable segment, as in the file's program headers.
typedef struct {
    uint64_t start;
    uint64_t size;
} Segment;

Modules *modules_new(Catalog *catalog);
void modules_free(Modules *modules);

// Frames get names only if the file at `path` still has these very segments: another build of it
// would give wrong ones.
void modules_load(Modules *modules, const char *path, uint64_t bias, const GArray *segments);
void modules_unload_all(Modules *modules);

// The catalog location of a return address, named where that is possible.
uint32_t modules_locate(Modules *modules, uint64_t address);
// How many files hold a located address, but are missing here or differ.
size_t modules_unnamed(const Modules *modules);
