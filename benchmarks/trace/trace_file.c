// The trace file's size and speed: bench_trace_file TRACE...
// Each trace is read, and its events are written again with addresses from malloc for ids.
#include "support/columns.h"
#include "support/error.h"
#include "trace/reader.h"
#include "trace/writer.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

enum { BATCH = 1024, LOOK_AHEAD = 16 };

static double ns_since(gint64 start_us) {
    return (double)(g_get_monotonic_time() - start_us) * 1e3;
}

static void copy_catalog(const Catalog *from, Catalog *to) {
    for (uint32_t i = 1; i < catalog_name_count(from); i++) {
        catalog_add_name(to, catalog_name(from, i));
    }
    for (uint32_t i = 1; i < catalog_location_count(from); i++) {
        Location location = catalog_location(from, i);
        catalog_add_location(to, location.module, location.offset);
        catalog_set_symbols(to, i, location.symbols, location.symbol_count);
    }
    for (uint32_t i = 1; i < catalog_stack_count(from); i++) {
        catalog_add_stack(to, catalog_stack(from, i));
    }
    for (uint32_t i = 1; i < catalog_site_count(from); i++) {
        catalog_add_site(to, catalog_site(from, i));
    }
}

static TraceEntry play(const Event *event, GPtrArray *blocks) {
    if (event->slot >= blocks->len) {
        g_ptr_array_set_size(blocks, (gint)event->slot + 1);
    }
    void **block = &blocks->pdata[event->slot];
    uint64_t old_id = (uintptr_t)*block;
    if (!event_is_mark(event)) {
        *block = g_realloc(*block, event->op == EVENT_FREE ? 0 : MAX(event->size, 1));
    }
    TraceEntry entry = trace_entry_of(event);
    entry.id = event_is_request(event) ? (uintptr_t)*block : old_id;
    entry.new_id = (uintptr_t)*block;
    return entry;
}

// Returns the writer's time, catalog included.
static double write_again(TraceReader *reader) {
    int descriptor = open("/dev/null", O_WRONLY);
    gint64 start = g_get_monotonic_time();
    g_autoptr(TraceWriter) writer = trace_writer_new(descriptor, "", ORIGIN_RECORDED, "");
    copy_catalog(trace_reader_catalog(reader), trace_writer_catalog(writer));
    double ns = ns_since(start);
    g_autoptr(GPtrArray) blocks = g_ptr_array_new_with_free_func(g_free);
    static Event events[BATCH];
    static TraceEntry entries[BATCH];
    for (size_t count; (count = trace_reader_read(reader, events, BATCH, NULL)) != 0;) {
        for (size_t i = 0; i < count; i++) {
            entries[i] = play(&events[i], blocks);
        }
        start = g_get_monotonic_time();
        for (size_t i = 0; i < count; i++) {
            trace_writer_expect(writer, entries[MIN(i + LOOK_AHEAD, count - 1)].id);
            if (trace_writer_add(writer, &entries[i]) != TRACE_ADDED) {
                g_error("the writer refused an event");
            }
        }
        ns += ns_since(start);
    }
    start = g_get_monotonic_time();
    trace_writer_finish(writer, 0, NULL, NULL);
    close(descriptor);
    return ns + ns_since(start);
}

static bool measure(const char *path, Columns *table, GError **error) {
    gint64 start = g_get_monotonic_time();
    g_autoptr(TraceReader) reader = trace_reader_open(path, error);
    struct stat file;
    if (reader == NULL || stat(path, &file) != 0) {
        return false;
    }
    double open_ns = ns_since(start);
    static Event events[BATCH];
    while (trace_reader_read(reader, events, BATCH, error) != 0) {
    }
    double read_ns = ns_since(start) - open_ns;
    trace_reader_rewind(reader);
    double length = (double)trace_reader_length(reader);
    g_autofree char *name = g_path_get_basename(path);
    columns_add(table, "%s", name);
    columns_add(table, "%.1f M", length / 1e6);
    columns_add(table, "%.3f", (double)file.st_size / length);
    columns_add(table, "%.0f ms", open_ns / 1e6);
    columns_add(table, "%.1f ns", read_ns / length);
    columns_add(table, "%.1f ns", write_again(reader) / length);
    return *error == NULL;
}

int main(int argc, char **argv) {
    Columns *table = columns_new(
        (const char *[]){"trace", ">events", ">bytes an event", ">open", ">read", ">write", NULL});
    for (int i = 1; i < argc; i++) {
        g_autoptr(GError) error = NULL;
        if (!measure(argv[i], table, &error)) {
            notice("%s", error != NULL ? error->message : argv[i]);
            return ERROR_FAILED;
        }
    }
    columns_print(table, stdout);
    return 0;
}
