#include "record/sites.h"

#include "support/progress.h"
#include "trace/spans.h"

#include <string.h>

typedef struct {
    Span span;
    uint64_t bias;
    uint32_t name;
    bool is_recorder;
    SymbolFile *file;
    GHashTable *locations; // by offset; shared with other loadings of the file
} Module;

typedef struct {
    uint32_t location;
    SymbolFile *file;
} Unnamed;

struct Sites {
    Catalog *catalog;
    Symbolizer *symbolizer;
    char *recorder;
    GArray *modules;
    GHashTable *locations; // a file, as text, to its table of locations
    GArray *unnamed;
    GArray *by_number;
    GArray *latest; // by thread
};

Sites *sites_new(Catalog *catalog, Symbolizer *symbolizer, const char *recorder) {
    Sites *sites = g_new(Sites, 1);
    *sites = (Sites){
        .catalog = catalog,
        .symbolizer = symbolizer,
        .recorder = g_strdup(recorder),
        .modules = g_array_new(false, false, sizeof(Module)),
        .locations = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
                                           (GDestroyNotify)g_hash_table_unref),
        .unnamed = g_array_new(false, false, sizeof(Unnamed)),
        .by_number = g_array_new(false, true, sizeof(uint32_t)),
        .latest = g_array_new(false, true, sizeof(uint32_t)),
    };
    return sites;
}

void sites_free(Sites *sites) {
    g_free(sites->recorder);
    g_array_unref(sites->modules);
    g_hash_table_unref(sites->locations);
    g_array_unref(sites->unnamed);
    g_array_unref(sites->by_number);
    g_array_unref(sites->latest);
    g_free(sites);
}

void sites_add_module(Sites *sites, uint64_t start, uint64_t end, const ModulePayload *payload) {
    g_autofree char *name = g_path_get_basename(payload->path);
    Module module = {
        .span = {start, end},
        .bias = payload->bias,
        .name = catalog_add_name(sites->catalog, name),
        .is_recorder = strcmp(payload->path, sites->recorder) == 0,
        .file = symbolizer_open(sites->symbolizer, payload->path),
    };
    g_autofree char *key = g_strdup_printf("%p %s", (void *)module.file, payload->path);
    module.locations = g_hash_table_lookup(sites->locations, key);
    if (module.locations == NULL) {
        module.locations = g_hash_table_new(NULL, NULL);
        g_hash_table_insert(sites->locations, g_steal_pointer(&key), module.locations);
    }
    g_array_append_val(sites->modules, module);
    g_array_sort(sites->modules, span_compare);
}

void sites_remove_module(Sites *sites, uint64_t start) {
    Module *module = span_find(sites->modules, start);
    if (module != NULL) {
        g_array_remove_index(sites->modules, (guint)(module - (Module *)sites->modules->data));
    }
}

static uint32_t locate(Sites *sites, const Module *module, uint64_t address) {
    void *offset = (void *)(address - module->bias);
    uint32_t location = GPOINTER_TO_UINT(g_hash_table_lookup(module->locations, offset));
    if (location == 0) {
        location = catalog_add_location(sites->catalog, module->name, (uintptr_t)offset);
        g_hash_table_insert(module->locations, offset, GUINT_TO_POINTER(location));
        Unnamed unnamed = {location, module->file};
        g_array_append_val(sites->unnamed, unnamed);
    }
    return location;
}

void sites_add_stack(Sites *sites, uint32_t number, uint32_t thread, const uint64_t *addresses,
                     size_t count) {
    uint32_t stack = 0;
    for (size_t i = 0; i < MIN(count, CATALOG_MAX_DEPTH); i++) {
        // Generated code has no module, and its addresses mean nothing after the run.
        const Module *module = span_find(sites->modules, addresses[i] - 1);
        if (module != NULL && !module->is_recorder) {
            stack = catalog_add_stack(sites->catalog,
                                      (Stack){stack, locate(sites, module, addresses[i])});
        }
    }
    GArray *table = number == STACK_LATEST ? sites->latest : sites->by_number;
    uint32_t index = number == STACK_LATEST ? thread : number;
    g_array_set_size(table, MAX(table->len, index + 1));
    g_array_index(table, uint32_t, index) =
        catalog_add_site(sites->catalog, (Site){.stack = stack});
}

uint32_t sites_find(const Sites *sites, uint32_t number, uint32_t thread) {
    const GArray *table = number == STACK_LATEST ? sites->latest : sites->by_number;
    uint32_t index = number == STACK_LATEST ? thread : number;
    return index < table->len ? g_array_index(table, uint32_t, index) : 0;
}

void sites_symbolize(Sites *sites) {
    for (guint i = 0; i < sites->unnamed->len; i++) {
        const Unnamed *unnamed = &g_array_index(sites->unnamed, Unnamed, i);
        progress_show("naming call stacks", (double)i / sites->unnamed->len);
        symbolize_location(unnamed->file, sites->catalog, unnamed->location);
    }
    g_array_set_size(sites->unnamed, 0);
    progress_clear();
}
