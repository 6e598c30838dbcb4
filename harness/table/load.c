#include "table/load.h"

#include "support/error.h"
#include "support/progress.h"
#include "support/text.h"

#include <heapduel/strings.h>
#include <inttypes.h>

const LengthClass length_classes[LENGTH_CLASSES] = {
    {"empty cells", 0},          {"cells of 1-3 bytes", 3},    {"cells of 4-7 bytes", 7},
    {"cells of 8-23 bytes", 23}, {"cells of 24-63 bytes", 63}, {"cells of 64+ bytes", SIZE_MAX},
};

enum { POINTER_BYTES = 8, FIRST_ROW_CAPACITY = 16 };

typedef struct {
    TraceWriter *writer;
    TraceStatus status; // the first that was not TRACE_ADDED
    TableCounts *counts;
    hd_strings seen;
    uint64_t tables;
    uint32_t structure_site;
    uint32_t cell_sites[LENGTH_CLASSES];
} Loader;

static uint32_t site_for(TraceWriter *writer, const char *subsystem) {
    Catalog *catalog = trace_writer_catalog(writer);
    return catalog_add_site(catalog,
                            (Site){0, catalog_add_name(catalog, subsystem), LIFETIME_GLOBAL});
}

static void emit(Loader *loader, TraceEntry entry) {
    entry.new_id = entry.id;
    entry.lasting = entry.id == 0;
    entry.touched = TOUCHED_UNKNOWN;
    if (loader->writer != NULL && loader->status == TRACE_ADDED) {
        loader->status = trace_writer_add(loader->writer, &entry);
    }
}

// Only a table's array of rows, which grows, has an id.
static void emit_pointers(Loader *loader, EventOp op, uint64_t id, uint64_t count) {
    emit(loader,
         (TraceEntry){op, id, .size = count * POINTER_BYTES, .site = loader->structure_site});
}

static void load_cell(Loader *loader, Cell cell) {
    size_t class = 0;
    while (cell.size > length_classes[class].longest) {
        class ++;
    }
    size_t known = hd_strings_count(&loader->seen);
    const char *identity = hd_strings_intern(&loader->seen, cell.text, cell.size);
    bool is_new = hd_strings_count(&loader->seen) != known;
    CellCounts *counts = &loader->counts->by_length[class];
    counts->cells++;
    counts->bytes += cell.size;
    counts->distinct_strings += is_new;
    counts->distinct_bytes += is_new ? cell.size : 0;
    loader->status = identity == NULL ? TRACE_PAST_LIMIT : loader->status;
    emit(loader, (TraceEntry){EVENT_STRING, .size = cell.size, .key = (uintptr_t)identity,
                              .site = loader->cell_sites[class]});
}

static bool load_sheet(Loader *loader, const char *path, SheetOptions options, GError **error) {
    g_autoptr(Sheet) sheet = sheet_open(path, options, error);
    if (sheet == NULL) {
        return false;
    }
    uint64_t capacity = FIRST_ROW_CAPACITY;
    uint64_t table = ++loader->tables;
    emit_pointers(loader, EVENT_ALLOC, table, capacity);
    const SheetRow *row;
    for (uint64_t rows = 0; (row = sheet_next(sheet, error)) != NULL; rows++) {
        if (rows == capacity) {
            emit_pointers(loader, EVENT_REALLOC, table, capacity *= 2);
        }
        emit_pointers(loader, EVENT_ALLOC, 0, row->count);
        for (size_t i = 0; i < row->count; i++) {
            load_cell(loader, row->cells[i]);
        }
        if (loader->status == TRACE_PAST_LIMIT) {
            return error_set(error, "%s, line %" PRIu64 ": more than %s cells and rows", path,
                             row->line, text_count(TRACE_MAX_LIVE_BLOCKS).text);
        }
        if (++loader->counts->rows % 1024 == 0) {
            progress_show(path, sheet_share_read(sheet));
        }
    }
    return *error == NULL;
}

bool table_load(char **paths, SheetOptions options, TraceWriter *writer, TableCounts *counts,
                GError **error) {
    *counts = (TableCounts){0};
    Loader loader = {.writer = writer, .counts = counts};
    for (size_t class = 0; writer != NULL && class < LENGTH_CLASSES; class ++) {
        loader.structure_site = site_for(writer, "tables and rows");
        loader.cell_sites[class] = site_for(writer, length_classes[class].name);
    }
    hd_roheap heap;
    hd_roheap_init(&heap, NULL);
    hd_strings_init(&loader.seen, &(hd_strings_config){.heap = &heap});
    while (*paths != NULL && load_sheet(&loader, *paths, options, error)) {
        paths++;
    }
    progress_clear();
    hd_strings_destroy(&loader.seen);
    hd_roheap_free_all(&heap);
    for (const CellCounts *part = counts->by_length; part < counts->by_length + LENGTH_CLASSES;
         part++) {
        counts->all.cells += part->cells;
        counts->all.bytes += part->bytes;
        counts->all.distinct_strings += part->distinct_strings;
        counts->all.distinct_bytes += part->distinct_bytes;
    }
    return *paths == NULL && (writer == NULL || trace_writer_finish(writer, 0, NULL, error));
}
