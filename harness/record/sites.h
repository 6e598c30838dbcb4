// Turns one process's modules and numbered stacks into the sites of its trace.
#pragma once

#include "record/protocol.h"
#include "trace/symbolize.h"

#include <glib.h>

typedef struct Sites Sites;

// Frames in the module at `recorder`, a path, are left out.
Sites *sites_new(Catalog *catalog, Symbolizer *symbolizer, const char *recorder);
void sites_free(Sites *sites);

void sites_add_module(Sites *sites, uint64_t start, uint64_t end, const ModulePayload *payload);
void sites_remove_module(Sites *sites, uint64_t start);
void sites_add_stack(Sites *sites, uint32_t number, uint32_t thread, const uint64_t *addresses,
                     size_t count);
uint32_t sites_find(const Sites *sites, uint32_t number, uint32_t thread);

// Names every location so far.
void sites_symbolize(Sites *sites);
