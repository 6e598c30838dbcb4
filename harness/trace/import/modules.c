#include "trace/import/modules.h"

#include "trace/id_map.h"
#include "trace/symbolize.h"

#include <fcntl.h>
#include <gelf.h>
#include <unistd.h>

typedef struct {
    uint32_t name;
    SymbolFile *symbols; // or NULL
    IdMap locations;     // by offset
} ModuleFile;

typedef struct {
    uint64_t start;
    uint64_t end;
    uint64_t bias;
    ModuleFile *file;
} Loaded;

struct Modules {
    Catalog *catalog;
    Symbolizer *symbolizer;
    GHashTable *files; // by path
    GTree *loaded;     // Loaded, by start
    ModuleFile nowhere;
    size_t unnamed;
};

static void free_file(gpointer data) {
    ModuleFile *file = data;
    id_map_destroy(&file->locations);
    g_free(file);
}

static int compare_starts(gconstpointer left, gconstpointer right, gpointer unused) {
    (void)unused;
    const Loaded *a = left;
    const Loaded *b = right;
    return (a->start < b->start) - (a->start > b->start); // downwards, for g_tree_lower_bound
}

Modules *modules_new(Catalog *catalog) {
    Modules *modules = g_new(Modules, 1);
    *modules = (Modules){
        .catalog = catalog,
        .symbolizer = symbolizer_new(),
        .files = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_file),
        .loaded = g_tree_new_full(compare_starts, NULL, g_free, NULL),
    };
    id_map_init(&modules->nowhere.locations);
    return modules;
}

void modules_free(Modules *modules) {
    symbolizer_free(modules->symbolizer);
    g_hash_table_unref(modules->files);
    g_tree_unref(modules->loaded);
    id_map_destroy(&modules->nowhere.locations);
    g_free(modules);
}

static bool has_segments(const char *path, const GArray *segments) {
    int descriptor = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? open(path, O_RDONLY) : -1;
    if (descriptor < 0) {
        return false;
    }
    elf_version(EV_CURRENT);
    Elf *elf = elf_begin(descriptor, ELF_C_READ, NULL);
    bool same = true;
    guint found = 0;
    GElf_Phdr header;
    for (int i = 0; same && gelf_getphdr(elf, i, &header) != NULL; i++) {
        if (header.p_type == PT_LOAD) {
            same = found < segments->len &&
                   g_array_index(segments, Segment, found).start == header.p_vaddr &&
                   g_array_index(segments, Segment, found).size == header.p_memsz;
            found++;
        }
    }
    elf_end(elf);
    close(descriptor);
    return same && found == segments->len;
}

void modules_load(Modules *modules, const char *path, uint64_t bias, const GArray *segments) {
    ModuleFile *file = g_hash_table_lookup(modules->files, path);
    if (file == NULL) {
        g_autofree char *name = g_path_get_basename(path);
        file = g_new(ModuleFile, 1);
        file->name = catalog_add_name(modules->catalog, name);
        file->symbols =
            has_segments(path, segments) ? symbolizer_open(modules->symbolizer, path) : NULL;
        id_map_init(&file->locations);
        g_hash_table_insert(modules->files, g_strdup(path), file);
    }
    for (guint i = 0; i < segments->len; i++) {
        Segment segment = g_array_index(segments, Segment, i);
        Loaded loaded = {bias + segment.start, bias + segment.start + segment.size, bias, file};
        g_tree_replace(modules->loaded, g_memdup2(&loaded, sizeof loaded), NULL);
    }
}

void modules_unload_all(Modules *modules) {
    g_tree_remove_all(modules->loaded);
}

uint32_t modules_locate(Modules *modules, uint64_t address) {
    GTreeNode *below = g_tree_lower_bound(modules->loaded, &(Loaded){.start = address - 1});
    const Loaded *loaded = below != NULL ? g_tree_node_key(below) : NULL;
    if (loaded == NULL || address > loaded->end) {
        loaded = NULL;
    }
    ModuleFile *file = loaded != NULL ? loaded->file : &modules->nowhere;
    uint64_t offset = loaded != NULL ? address - loaded->bias : address;
    IdEntry *known = id_map_find(&file->locations, offset);
    if (known->value != 0) {
        return (uint32_t)known->value;
    }
    modules->unnamed += loaded != NULL && file->symbols == NULL && file->locations.count == 0;
    uint32_t location = catalog_add_location(modules->catalog, file->name, offset);
    symbolize_location(file->symbols, modules->catalog, location);
    id_map_fill(&file->locations, known, offset, location);
    return location;
}

size_t modules_unnamed(const Modules *modules) {
    return modules->unnamed;
}
