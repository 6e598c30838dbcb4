#include "fuzz/fuzz.h"

#include "support/output.h"
#include "trace/export.h"

#include <sys/mman.h>
#include <unistd.h>

MemoryFile memory_file(const void *bytes, size_t size) {
    MemoryFile file = {.descriptor = memfd_create("fuzz", 0)};
    g_assert(write_fully(file.descriptor, bytes, size));
    g_snprintf(file.path, sizeof file.path, "/proc/self/fd/%d", file.descriptor);
    return file;
}

// `sizes` holds, by slot, a live block's size plus 1.
static void check_event(const Event *event, const Catalog *catalog, GArray *sizes) {
    g_assert(event->op <= EVENT_LEVEL && event->size <= TRACE_MAX_BLOCK_SIZE);
    g_assert(MAX(event->site, event->call_site) < catalog_site_count(catalog));
    g_assert(event->touched == TOUCHED_UNKNOWN || event->touched <= event->size);
    g_assert(event->op != EVENT_LEVEL || event->key < catalog_name_count(catalog));
    if (event_is_mark(event)) {
        return;
    }
    g_assert(event->slot <= sizes->len);
    g_array_set_size(sizes, MAX(sizes->len, event->slot + 1));
    uint64_t *size = &g_array_index(sizes, uint64_t, event->slot);
    uint64_t before = event->op == EVENT_FREE ? event->size : event->old_size;
    g_assert(*size == (event_is_request(event) ? 0 : before + 1));
    *size = event->op == EVENT_FREE ? 0 : event->size + 1;
}

static bool import_into(MemoryFile trace, bool (*importer)(const Import *, GError **),
                        const char *path) {
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(TraceWriter) writer = trace_writer_new(trace.descriptor, "", ORIGIN_IMPORTED, "");
    bool done = importer(&(Import){.path = path, .writer = writer, .notes = notes}, &error);
    g_assert(done == (error == NULL));
    return done;
}

static void check_text_form(TraceReader *reader) {
    MemoryFile text = memory_file("", 0);
    MemoryFile again = memory_file("", 0);
    FILE *stream = fdopen(text.descriptor, "w");
    g_assert(export_text(reader, stream, "", NULL) && fflush(stream) == 0);
    g_assert(import_into(again, import_text, text.path));
    fclose(stream);
    close(again.descriptor);
}

bool check_trace(const char *path) {
    g_autoptr(GError) error = NULL;
    g_autoptr(TraceReader) reader = trace_reader_open(path, &error);
    g_autoptr(GArray) sizes = g_array_new(false, true, sizeof(uint64_t));
    for (Event event; reader != NULL && trace_reader_read(reader, &event, 1, &error) == 1;) {
        check_event(&event, trace_reader_catalog(reader), sizes);
    }
    if (error == NULL) {
        check_text_form(reader);
    }
    return error == NULL;
}

void check_import(bool (*importer)(const Import *, GError **), const uint8_t *data, size_t size) {
    MemoryFile input = memory_file(data, size);
    MemoryFile trace = memory_file("", 0);
    g_assert(!import_into(trace, importer, input.path) || check_trace(trace.path));
    close(input.descriptor);
    close(trace.descriptor);
}
