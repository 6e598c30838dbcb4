// The trace file: what is written is read, and damage is never read as good.
#include "trace/format/events.h"
#include "trace/traces.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

enum { PREAMBLE_BYTES = 12, HEADER_BYTES = 40, PACKED_SIZE_AT = 8 };

// Checks that `found` is how `expected` starts. Touched sizes may have been lost to a cut.
static void assert_events(const GArray *expected, const GArray *found, bool cut) {
    g_autofree uint32_t *slots = g_new0(uint32_t, found->len + 1); // by block
    g_autofree bool *taken = g_new0(bool, found->len + 1);
    uint32_t live = 0;
    uint32_t most_live = 0;
    for (guint i = 0; i < found->len; i++) {
        Event want = g_array_index(expected, Event, i);
        Event got = g_array_index(found, Event, i);
        if (event_is_request(&want)) {
            live++;
            most_live = MAX(most_live, live);
            assert_true(got.slot < most_live && !taken[got.slot]);
            taken[got.slot] = true;
            slots[want.slot] = got.slot;
        }
        want.slot = event_is_mark(&want) ? 0 : slots[want.slot];
        want.touched = cut ? got.touched : want.touched;
        if (want.op == EVENT_FREE) {
            taken[want.slot] = false;
            live--;
        }
        assert_memory_equal(&want, &got, offsetof(Event, zeroed) + 1);
    }
}

static void reads_what_was_written(void **state) {
    (void)state;
    const size_t lengths[] = {0, 1, 1000, CHUNK_MAX_EVENTS, 900000};
    for (uint32_t i = 0; i < G_N_ELEMENTS(lengths); i++) {
        g_autoptr(GArray) expected = write_random_trace("t.hdt", i, lengths[i], NULL);
        g_autoptr(TraceReader) reader = open_trace("t.hdt");
        assert_null(trace_reader_header(reader)->incomplete);
        assert_string_equal(trace_reader_header(reader)->program, "game");
        assert_int_equal(trace_reader_length(reader), lengths[i]);
        for (int pass = 0; pass < 2; pass++) {
            g_autoptr(GArray) found = read_events(reader, NULL);
            assert_non_null(found);
            assert_events(expected, found, false);
            trace_reader_rewind(reader);
        }
    }
}

static TraceStatus add(TraceWriter *writer, EventOp op, uint64_t id, uint64_t size) {
    TraceEntry entry = {.op = op, .id = id, .new_id = 2, .size = size, .touched = TOUCHED_UNKNOWN};
    return trace_writer_add(writer, &entry);
}

static void refused_entries_leave_no_mark(void **state) {
    (void)state;
    for (int with_faults = 0; with_faults < 2; with_faults++) {
        TraceWriter *writer = start_trace(with_faults ? "faults.hdt" : "clean.hdt");
        assert_int_equal(add(writer, EVENT_ALLOC, 0, 8), TRACE_ADDED);
        assert_int_equal(add(writer, EVENT_STRING, 2, 8), TRACE_ADDED);
        if (with_faults) {
            assert_int_equal(add(writer, EVENT_ALLOC, 0, 8), TRACE_ID_LIVE);
            assert_int_equal(add(writer, EVENT_REALLOC, 0, 8), TRACE_ID_LIVE);
            assert_int_equal(add(writer, EVENT_REALLOC, 2, 8), TRACE_NOT_REALLOCABLE);
            assert_int_equal(add(writer, EVENT_REALLOC, 9, 8), TRACE_UNKNOWN_ID);
            assert_int_equal(add(writer, EVENT_FREE, 9, 0), TRACE_UNKNOWN_ID);
            assert_int_equal(trace_writer_set_touched(writer, 9, 1), TRACE_UNKNOWN_ID);
            assert_int_equal(add(writer, EVENT_ALLOC, 9, TRACE_MAX_BLOCK_SIZE + 1),
                             TRACE_PAST_LIMIT);
            assert_int_equal(add(writer, EVENT_STRING, 9, TRACE_MAX_STRING_SIZE + 1),
                             TRACE_PAST_LIMIT);
        }
        assert_int_equal(add(writer, EVENT_FREE, 0, 0), TRACE_ADDED);
        assert_int_equal(trace_writer_events(writer), 3);
        finish_trace(writer, 0, NULL);
    }
    shell_ok("cmp clean.hdt faults.hdt");
}

static void endless_sizes_outlast_the_shape_table(void **state) {
    (void)state;
    const uint32_t sizes = MAX_KEPT_SHAPES + 2 * CHUNK_MAX_EVENTS;
    TraceWriter *writer = start_trace("t.hdt");
    add(writer, EVENT_ALLOC, 2, 0);
    for (uint32_t i = 1; i < 2 * sizes; i++) {
        assert_int_equal(add(writer, EVENT_REALLOC, 2, i % 2 ? i : 0), TRACE_ADDED);
    }
    finish_trace(writer, 0, NULL);
    g_autoptr(TraceReader) reader = open_trace("t.hdt");
    Event event;
    for (uint32_t i = 0; i < 2 * sizes; i++) {
        assert_int_equal(trace_reader_read(reader, &event, 1, NULL), 1);
        assert_int_equal(event.size, i % 2 ? i : 0);
    }
}

static void a_large_catalog_spans_chunks(void **state) {
    (void)state;
    TraceWriter *writer = start_trace("t.hdt");
    Catalog *catalog = trace_writer_catalog(writer);
    uint32_t stack = 0;
    for (uint32_t i = 1; i <= 1200; i++) {
        g_autofree char *name = g_strdup_printf("%u\xff%20000s", i, "");
        Symbol symbol = {.function = catalog_add_name(catalog, name), .line = i};
        catalog_set_symbols(catalog, catalog_add_location(catalog, 0, i), &symbol, 1);
        stack = catalog_add_stack(catalog, (Stack){stack, i});
    }
    finish_trace(writer, 0, NULL);
    g_autoptr(TraceReader) reader = open_trace("t.hdt");
    const Catalog *read = trace_reader_catalog(reader);
    const char *last = catalog_name(read, catalog_location(read, 1200).symbols[0].function);
    assert_true(g_str_has_prefix(last, "1200\xef\xbf\xbd "));
    assert_int_equal(strlen(last), CATALOG_MAX_NAME_BYTES);
    uint32_t locations[CATALOG_MAX_DEPTH];
    assert_int_equal(catalog_unfold_stack(read, stack, locations), CATALOG_MAX_DEPTH);
    assert_int_equal(locations[0], 1);
}

static GByteArray *load(const char *path) {
    char *bytes = NULL;
    gsize size = 0;
    assert_true(g_file_get_contents(path, &bytes, &size, NULL));
    return g_byte_array_new_take((guint8 *)bytes, size);
}

static TraceReader *open_bytes(const uint8_t *bytes, size_t size, GError **error) {
    unlink("changed.hdt");
    assert_true(g_file_set_contents_full("changed.hdt", (const char *)bytes, (gssize)size,
                                         G_FILE_SET_CONTENTS_NONE, 0644, NULL));
    return trace_reader_open("changed.hdt", error);
}

static void assert_refused(const GByteArray *file, const char *part) {
    g_autoptr(GError) error = NULL;
    assert_null(open_bytes(file->data, file->len, &error));
    assert_contains(error->message, part);
}

static guint next_chunk(const GByteArray *file, guint at) {
    uint32_t packed_size = 0;
    memcpy(&packed_size, file->data + at + PACKED_SIZE_AT, sizeof packed_size);
    return at + HEADER_BYTES + packed_size;
}

static void every_changed_byte_is_an_error(void **state) {
    (void)state;
    g_array_unref(write_random_trace("t.hdt", 1, 60, NULL));
    g_autoptr(GByteArray) file = load("t.hdt");
    for (guint i = 0; i < file->len; i++) {
        file->data[i] ^= (uint8_t)(1 << i % 8);
        assert_refused(file, i < PREAMBLE_BYTES ? "changed.hdt" : "damaged");
        file->data[i] ^= (uint8_t)(1 << i % 8);
    }
    assert_refused(g_byte_array_append(file, (const guint8 *)"x", 1), "past the trace's end");
    file->data[PREAMBLE_BYTES - 4]++;
    assert_refused(file, "use a newer heapduel");
}

static void dropped_and_swapped_chunks_are_errors(void **state) {
    (void)state;
    g_array_unref(write_random_trace("t.hdt", 2, 2 * CHUNK_MAX_EVENTS, NULL));
    g_autoptr(GByteArray) file = load("t.hdt");
    for (guint at = PREAMBLE_BYTES; next_chunk(file, at) < file->len; at = next_chunk(file, at)) {
        guint second = next_chunk(file, at);
        guint third = next_chunk(file, second);
        g_autoptr(GByteArray) changed = load("t.hdt");
        memcpy(changed->data + at, file->data + second, third - second);
        memcpy(changed->data + at + third - second, file->data + at, second - at);
        assert_refused(changed, "damaged");
        assert_refused(g_byte_array_remove_range(changed, at + third - second, second - at),
                       "damaged");
    }
}

static void a_cut_file_gives_its_whole_chunks(void **state) {
    (void)state;
    g_autoptr(GArray) expected = write_random_trace("t.hdt", 3, 2 * CHUNK_MAX_EVENTS + 9, NULL);
    g_autoptr(GByteArray) file = load("t.hdt");
    guint longest = 0;
    for (guint at = next_chunk(file, PREAMBLE_BYTES); at < file->len; at = next_chunk(file, at)) {
        const guint cuts[] = {at, at + HEADER_BYTES - 1, next_chunk(file, at) - 1};
        for (size_t i = 0; i < G_N_ELEMENTS(cuts); i++) {
            g_autoptr(TraceReader) reader = open_bytes(file->data, cuts[i], NULL);
            assert_non_null(reader);
            assert_contains(trace_reader_header(reader)->incomplete, "cut short");
            g_autoptr(GArray) found = read_events(reader, NULL);
            assert_non_null(found);
            assert_events(expected, found, true);
            longest = found->len;
            assert_int_equal(trace_reader_header(reader)->run_time_us,
                             longest ? g_array_index(found, Event, longest - 1).time_us : 0);
        }
    }
    assert_int_equal(longest, expected->len);
}

static void a_full_disk_is_reported(void **state) {
    (void)state;
    int full = open("/dev/full", O_WRONLY);
    g_autoptr(TraceWriter) writer = trace_writer_new(full, "t.hdt", ORIGIN_RECORDED, "game");
    assert_int_equal(add(writer, EVENT_ALLOC, 1, 8), TRACE_WRITE_FAILED);
    g_autoptr(GError) error = NULL;
    assert_false(trace_writer_finish(writer, 0, NULL, &error));
    assert_contains(error->message, "No space left");
    close(full);
}

static void a_file_of_format_1_still_reads(void **state) {
    (void)state;
    shell_ok("cd '%s/tests/trace' && heapduel export format-1.hdt | cmp - format-1.csv",
             HEAPDUEL_SOURCE_DIR);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_what_was_written),
        cmocka_unit_test(refused_entries_leave_no_mark),
        cmocka_unit_test(endless_sizes_outlast_the_shape_table),
        cmocka_unit_test(a_large_catalog_spans_chunks),
        cmocka_unit_test(every_changed_byte_is_an_error),
        cmocka_unit_test(dropped_and_swapped_chunks_are_errors),
        cmocka_unit_test(a_cut_file_gives_its_whole_chunks),
        cmocka_unit_test(a_full_disk_is_reported),
        cmocka_unit_test(a_file_of_format_1_still_reads),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
