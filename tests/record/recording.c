#include "record/recording.h"

#include <glob.h>

static GPtrArray *readers;
static GPtrArray *memory;

int recording_enter(void **state) {
    readers = g_ptr_array_new_with_free_func((GDestroyNotify)trace_reader_close);
    memory = g_ptr_array_new_with_free_func(g_free);
    if (g_getenv("SUBJECTS") == NULL) {
        g_autofree char *path = g_strconcat(SUBJECTS_DIR ":", g_getenv("PATH"), NULL);
        g_setenv("PATH", path, true);
        g_setenv("SUBJECTS", SUBJECTS_DIR, true);
        g_setenv("BASH_ENV", HEAPDUEL_SOURCE_DIR "/tests/record/await.sh", true);
    }
    return scratch_enter(state);
}

int recording_leave(void **state) {
    g_ptr_array_unref(readers);
    g_ptr_array_unref(memory);
    return scratch_leave(state);
}

static void *keep(void *block) {
    g_ptr_array_add(memory, block);
    return block;
}

Recording recording_read(const char *pattern) {
    glob_t found;
    assert_int_equal(glob(pattern, 0, NULL, &found), 0);
    assert_int_equal(found.gl_pathc, 1);
    GError *error = NULL;
    TraceReader *reader = trace_reader_open(found.gl_pathv[0], &error);
    globfree(&found);
    assert_non_null(reader);
    g_ptr_array_add(readers, reader);
    size_t room = trace_reader_length(reader) + 1;
    Event *events = keep(g_new(Event, room));
    size_t count = 0;
    for (size_t got = 1; got > 0; count += got) {
        got = trace_reader_read(reader, events + count, room - count, &error);
    }
    assert_null(error);
    return (Recording){trace_reader_header(reader), trace_reader_catalog(reader), events, count};
}

size_t recording_count(Recording recording, EventOp op, uint64_t size) {
    size_t count = 0;
    for (size_t i = 0; i < recording.count; i++) {
        count += recording.events[i].op == op && recording.events[i].size == size;
    }
    return count;
}

const Event *recording_find(Recording recording, EventOp op, uint64_t size) {
    assert_int_equal(recording_count(recording, op, size), 1);
    const Event *event = recording.events;
    while (event->op != op || event->size != size) {
        event++;
    }
    return event;
}

const char *recording_text(Recording recording, uint64_t least, uint64_t most) {
    GString *text = g_string_new("");
    for (size_t i = 0; i < recording.count; i++) {
        const Event *event = &recording.events[i];
        if (event->size >= least && event->size <= most) {
            bool is_alloc = event->op == EVENT_ALLOC;
            int letter = is_alloc ? "ac"[event->zeroed] : "fr"[event->op == EVENT_REALLOC];
            g_string_append_printf(text, " %c%" G_GUINT64_FORMAT, letter, event->size);
            if (is_alloc && event->align_log2 != 0) {
                g_string_append_printf(text, "@%d", 1 << event->align_log2);
            }
        }
    }
    return g_strchug(keep(g_string_free(text, false)));
}

static size_t unfold(Recording recording, const Event *event, uint32_t *locations) {
    return catalog_unfold_stack(recording.catalog,
                                catalog_site(recording.catalog, event->site).stack, locations);
}

const char *recording_stack(Recording recording, const Event *event) {
    uint32_t locations[CATALOG_MAX_DEPTH];
    GString *text = g_string_new("");
    for (size_t i = 0, count = unfold(recording, event, locations); i < count; i++) {
        Location location = catalog_location(recording.catalog, locations[i]);
        g_string_append_printf(text, " %s:%s", catalog_name(recording.catalog, location.module),
                               location.symbol_count == 0 ? "?" : "");
        for (uint32_t j = 0; j < location.symbol_count; j++) {
            g_string_append_printf(text, "%s%s", j > 0 ? "<" : "",
                                   catalog_name(recording.catalog, location.symbols[j].function));
        }
    }
    return g_strchug(keep(g_string_free(text, false)));
}

Location recording_location(Recording recording, const Event *event) {
    uint32_t locations[CATALOG_MAX_DEPTH];
    assert_true(unfold(recording, event, locations) > 0);
    return catalog_location(recording.catalog, locations[0]);
}
