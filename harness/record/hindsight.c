#include "record/hindsight.h"

#include "trace/reader.h"

enum { BATCH = 1024 };

typedef struct {
    uint64_t events; // up to and with its request
    uint64_t identity;
} Text;

struct Hindsight {
    GHashTable *blocks; // an address to Text.events
    GArray *texts;
};

typedef struct {
    TraceWriter *writer;
    const GArray *texts;
    guint next_text;
    uint64_t events; // read so far
    uint64_t frames_to_drop;
    uint64_t levels_to_drop;
} Rewrite;

Hindsight *hindsight_new(void) {
    Hindsight *hindsight = g_new(Hindsight, 1);
    *hindsight = (Hindsight){g_hash_table_new(NULL, NULL), g_array_new(false, false, sizeof(Text))};
    return hindsight;
}

void hindsight_free(Hindsight *hindsight) {
    g_hash_table_unref(hindsight->blocks);
    g_array_unref(hindsight->texts);
    g_free(hindsight);
}

void hindsight_note_block(Hindsight *hindsight, uint64_t address, uint64_t events) {
    g_hash_table_insert(hindsight->blocks, (void *)address, (void *)events);
}

void hindsight_note_text(Hindsight *hindsight, uint64_t address, uint64_t identity) {
    Text text = {(uintptr_t)g_hash_table_lookup(hindsight->blocks, (void *)address), identity};
    if (text.events != 0) {
        g_array_append_val(hindsight->texts, text);
        g_hash_table_remove(hindsight->blocks, (void *)address);
    }
}

bool hindsight_changes_trace(const Hindsight *hindsight, const Marks *marks) {
    return hindsight->texts->len > 0 || marks->frames.superseded + marks->levels.superseded > 0;
}

// Entries keep their numbers.
static void copy_catalog(Catalog *to, const Catalog *from) {
    for (uint32_t i = 1; i < catalog_name_count(from); i++) {
        catalog_add_name(to, catalog_name(from, i));
    }
    for (uint32_t i = 1; i < catalog_location_count(from); i++) {
        Location location = catalog_location(from, i);
        catalog_add_location(to, location.module, location.offset);
        if (location.symbol_count > 0) {
            catalog_set_symbols(to, i, location.symbols, location.symbol_count);
        }
    }
    for (uint32_t i = 1; i < catalog_stack_count(from); i++) {
        catalog_add_stack(to, catalog_stack(from, i));
    }
    for (uint32_t i = 1; i < catalog_site_count(from); i++) {
        catalog_add_site(to, catalog_site(from, i));
    }
}

static void rewrite_event(Rewrite *rewrite, const Event *event) {
    uint64_t *to_drop =
        event->op == EVENT_FRAME ? &rewrite->frames_to_drop : &rewrite->levels_to_drop;
    if (event_is_mark(event) && *to_drop > 0) {
        --*to_drop;
        return;
    }
    rewrite->events += !event_is_mark(event);
    TraceEntry entry = trace_entry_of(event);
    if (event->op == EVENT_ALLOC && rewrite->next_text < rewrite->texts->len) {
        Text text = g_array_index(rewrite->texts, Text, rewrite->next_text);
        if (text.events == rewrite->events) {
            entry.op = EVENT_STRING;
            entry.size--;
            entry.key = text.identity;
            entry.zeroed = false;
            rewrite->next_text++;
        }
    }
    // A block that was found at exit may yet be resized, by a late destructor or another thread.
    if (trace_writer_add(rewrite->writer, &entry) == TRACE_NOT_REALLOCABLE) {
        entry.op = EVENT_FREE;
        trace_writer_add(rewrite->writer, &entry);
        entry.op = EVENT_ALLOC;
        trace_writer_add(rewrite->writer, &entry);
    }
}

static int in_trace_order(const void *left, const void *right) {
    uint64_t a = ((const Text *)left)->events;
    uint64_t b = ((const Text *)right)->events;
    return (a > b) - (a < b);
}

bool hindsight_rewrite(Hindsight *hindsight, const Marks *marks, int draft, int revised,
                       const char *path, GError **error) {
    g_autofree char *draft_path = g_strdup_printf("/proc/self/fd/%d", draft);
    g_autoptr(TraceReader) reader = trace_reader_open(draft_path, error);
    if (reader == NULL) {
        return false;
    }
    const TraceHeader *header = trace_reader_header(reader);
    g_autoptr(TraceWriter) writer =
        trace_writer_new(revised, path, header->origin, header->program);
    if (hindsight->texts->len > 0) {
        trace_writer_set_strings_inferred(writer);
    }
    copy_catalog(trace_writer_catalog(writer), trace_reader_catalog(reader));
    g_array_sort(hindsight->texts, in_trace_order);
    Rewrite rewrite = {writer, hindsight->texts,         0,
                       0,      marks->frames.superseded, marks->levels.superseded};
    Event events[BATCH];
    for (uint64_t left = trace_reader_length(reader); left > 0;) {
        size_t count = trace_reader_read(reader, events, BATCH, error);
        if (count == 0) {
            return false;
        }
        for (size_t i = 0; i < count; i++) {
            rewrite_event(&rewrite, &events[i]);
        }
        left -= count;
    }
    return trace_writer_finish(writer, header->run_time_us, header->incomplete, error);
}
