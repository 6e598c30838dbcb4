#include "trace/traces.h"

#include "trace/id_map.h"

#include <fcntl.h>
#include <inttypes.h>
#include <unistd.h>

enum { SITES = 60, THREADS = 5, KEYS = 40 };

static int descriptor = -1;

TraceWriter *start_trace(const char *path) {
    descriptor = creat(path, 0644);
    assert_true(descriptor >= 0);
    return trace_writer_new(descriptor, path, ORIGIN_RECORDED, "game");
}

void finish_trace(TraceWriter *writer, uint64_t run_time_us, const char *incomplete) {
    assert_true(trace_writer_finish(writer, run_time_us, incomplete, NULL));
    trace_writer_free(writer);
    close(descriptor);
}

typedef struct {
    uint64_t id;
    guint sized_at; // the event that gave the block its present size
} LiveBlock;

typedef struct {
    GRand *random;
    TraceWriter *writer;
    GArray *events;
    GArray *live;
    IdMap threads;
    IdMap keys[EVENT_RESOURCE + 1];
    uint64_t last_id;
    uint32_t blocks;
    TraceEntry entry; // keeps the thread and the time from one event to the next
    uint32_t thread;
} Game;

static uint32_t below(Game *game, uint32_t limit) {
    return (uint32_t)g_rand_int_range(game->random, 0, (gint32)limit);
}

// Names that the text form must quote, escape or guard.
static uint32_t random_name(Game *game) {
    static const char *const names[] = {
        "",         "bullets", "a,b;c\td", "say \"hi\"", "=1+1",    "'quoted",    "'=x",
        "-",        "@sum",    " padded ", "two\nlines", "42",      "#7",         "f (a.c:3)",
        "x < y",    "100%",    "a | b",    "tail\\",     "g [m+0]", "operator<<", "\xe5\x89\xa3",
        "int f(a)", "?",       "none",     "a\rb",       "#1 main", "v[3] {x}",
    };
    return catalog_add_name(trace_writer_catalog(game->writer),
                            names[below(game, G_N_ELEMENTS(names))]);
}

static uint32_t random_location(Game *game) {
    Catalog *catalog = trace_writer_catalog(game->writer);
    if (below(game, 2) == 0 && catalog_location_count(catalog) > 1) {
        return 1 + below(game, catalog_location_count(catalog) - 1);
    }
    uint32_t module = random_name(game);
    uint32_t location = catalog_add_location(catalog, module, below(game, 3) * below(game, 99999));
    Symbol symbols[3];
    for (size_t i = 0; i < G_N_ELEMENTS(symbols); i++) {
        symbols[i].function = random_name(game);
        symbols[i].file = below(game, 2) ? random_name(game) : 0;
        symbols[i].line = below(game, 2) * below(game, 500);
    }
    catalog_set_symbols(catalog, location, symbols, below(game, 4));
    return location;
}

static uint32_t random_site(Game *game) {
    Catalog *catalog = trace_writer_catalog(game->writer);
    if (catalog_site_count(catalog) > SITES && below(game, 5000) != 0) {
        return below(game, catalog_site_count(catalog));
    }
    Site site = {.stack = below(game, catalog_stack_count(catalog))};
    for (uint32_t depth = below(game, 4); depth > 0; depth--) {
        site.stack = catalog_add_stack(catalog, (Stack){site.stack, random_location(game)});
    }
    site.subsystem = random_name(game);
    site.lifetime = (Lifetime)below(game, 4);
    return catalog_add_site(catalog, site);
}

static void give_size(Game *game, Event *event) {
    TraceEntry *entry = &game->entry;
    bool huge = entry->op != EVENT_STRING && below(game, 500) == 0;
    event->size = entry->size = huge ? (UINT64_C(5) << 30) + below(game, 9) : 8 * below(game, 9);
    event->touched = entry->touched = below(game, 20) == 0 ? entry->size / 2 : TOUCHED_UNKNOWN;
    entry->site = random_site(game);
}

static Event request(Game *game, EventOp op) {
    TraceEntry *entry = &game->entry;
    Event event = {.slot = game->blocks++, .kind = (uint8_t)op};
    give_size(game, &event);
    event.site = entry->site;
    event.align_log2 = below(game, 8) == 0 ? (uint8_t)(1 + below(game, 12)) : 0;
    entry->align = event.align_log2 != 0 ? UINT64_C(1) << event.align_log2 : 0;
    event.zeroed = entry->zeroed = below(game, 4) == 0;
    entry->id = game->last_id += 4096;
    entry->key = below(game, KEYS);
    if (op != EVENT_ALLOC) {
        uint64_t identity = entry->key + (op == EVENT_STRING ? entry->size * KEYS : 0);
        event.key = id_map_number(&game->keys[op], identity);
    }
    LiveBlock block = {entry->id, game->events->len};
    g_array_append_val(game->live, block);
    return event;
}

static Event free_or_realloc(Game *game) {
    TraceEntry *entry = &game->entry;
    guint count = game->live->len;
    guint index = count - 1 - below(game, below(game, 4) == 0 ? count : MIN(count, 3));
    LiveBlock *block = &g_array_index(game->live, LiveBlock, index);
    Event *sized = &g_array_index(game->events, Event, block->sized_at);
    if (below(game, 10) == 0) {
        sized->touched = sized->size / 4;
        assert_int_equal(trace_writer_set_touched(game->writer, block->id, sized->touched),
                         TRACE_ADDED);
    }
    Event event = *sized;
    entry->id = block->id;
    if (event.kind != EVENT_ALLOC || below(game, 4) != 0) {
        entry->op = EVENT_FREE;
        event.touched = TOUCHED_UNKNOWN;
        event.old_size = event.call_site = 0;
        g_array_remove_index_fast(game->live, index);
        return event;
    }
    entry->op = EVENT_REALLOC;
    event.old_size = event.size;
    give_size(game, &event);
    event.call_site = entry->site;
    event.align_log2 = 0;
    event.zeroed = false;
    entry->new_id = below(game, 2) == 0 ? block->id : ++game->last_id;
    *block = (LiveBlock){entry->new_id, game->events->len};
    return event;
}

static void play_event(Game *game) {
    TraceEntry *entry = &game->entry;
    entry->thread = below(game, 30) == 0 ? 1000 + below(game, THREADS) : entry->thread;
    entry->time_us += below(game, 40) == 0 ? below(game, 2000) : 0;
    Event event = {.touched = TOUCHED_UNKNOWN};
    uint32_t choice = below(game, 100);
    if (choice < 2) {
        entry->op = choice == 0 ? EVENT_FRAME : EVENT_LEVEL;
        entry->key = event.key = choice == 0 ? 0 : random_name(game);
    } else if (choice < 55 && game->live->len > 0) {
        event = free_or_realloc(game);
    } else {
        entry->op = choice < 90 ? EVENT_ALLOC : choice < 96 ? EVENT_STRING : EVENT_RESOURCE;
        event = request(game, entry->op);
    }
    event.op = (uint8_t)entry->op;
    if (!event_is_mark(&event)) {
        game->thread = id_map_number(&game->threads, entry->thread);
    }
    event.thread = game->thread;
    event.time_us = entry->time_us;
    assert_int_equal(trace_writer_add(game->writer, entry), TRACE_ADDED);
    g_array_append_val(game->events, event);
}

GArray *write_random_trace(const char *path, uint32_t seed, size_t length, const char *incomplete) {
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autoptr(GArray) live = g_array_new(false, false, sizeof(LiveBlock));
    Game game = {.random = random,
                 .writer = start_trace(path),
                 .events = g_array_new(false, false, sizeof(Event)),
                 .live = live};
    IdMap *maps[] = {&game.threads, &game.keys[EVENT_STRING], &game.keys[EVENT_RESOURCE]};
    for (size_t i = 0; i < G_N_ELEMENTS(maps); i++) {
        id_map_init(maps[i]);
    }
    for (size_t i = 0; i < length; i++) {
        play_event(&game);
    }
    finish_trace(game.writer, game.entry.time_us + seed % 2 * 5000, incomplete);
    for (size_t i = 0; i < G_N_ELEMENTS(maps); i++) {
        id_map_destroy(maps[i]);
    }
    return game.events;
}

TraceReader *open_trace(const char *path) {
    g_autoptr(GError) error = NULL;
    TraceReader *reader = trace_reader_open(path, &error);
    if (reader == NULL) {
        fail_msg("%s", error->message);
    }
    return reader;
}

GArray *read_events(TraceReader *reader, GError **error) {
    g_autoptr(GArray) events = g_array_new(false, false, sizeof(Event));
    Event batch[333];
    for (size_t count; (count = trace_reader_read(reader, batch, G_N_ELEMENTS(batch), error));) {
        g_array_append_vals(events, batch, (guint)count);
    }
    return events->len == trace_reader_length(reader) ? g_steal_pointer(&events) : NULL;
}

static void describe_site(GString *text, const Catalog *catalog, uint32_t number) {
    Site site = catalog_site(catalog, number);
    g_string_append_printf(text, " {%s} %d", catalog_name(catalog, site.subsystem), site.lifetime);
    uint32_t locations[CATALOG_MAX_DEPTH];
    size_t depth = catalog_unfold_stack(catalog, site.stack, locations);
    for (size_t i = 0; i < depth; i++) {
        Location location = catalog_location(catalog, locations[i]);
        g_string_append_printf(text, "\n {%s} %" PRIu64, catalog_name(catalog, location.module),
                               location.offset);
        for (uint32_t k = 0; k < location.symbol_count; k++) {
            Symbol symbol = location.symbols[k];
            g_string_append_printf(text, " {%s} {%s} %u", catalog_name(catalog, symbol.function),
                                   catalog_name(catalog, symbol.file), symbol.line);
        }
    }
}

// Everything about an event, with catalog numbers spelled out.
static char *describe_event(const Catalog *catalog, const Event *event) {
    GString *text = g_string_new(event->op == EVENT_LEVEL ? catalog_name(catalog, event->key) : "");
    g_string_append_printf(text,
                           " %d %d %d %d %u %u %u %" PRIu64 " %" PRIu64 " %" PRIu64 " %" PRIu64,
                           event->op, event->kind, event->align_log2, event->zeroed, event->slot,
                           event->thread, event->op == EVENT_LEVEL ? 0 : event->key, event->size,
                           event->old_size, event->touched, event->time_us);
    describe_site(text, catalog, event->site);
    describe_site(text, catalog, event->call_site);
    return g_string_free(text, false);
}

void assert_same_after_export(const char *path, const char *other_path) {
    g_autoptr(TraceReader) one = open_trace(path);
    g_autoptr(TraceReader) other = open_trace(other_path);
    assert_int_equal(trace_reader_header(one)->run_time_us,
                     trace_reader_header(other)->run_time_us);
    assert_int_equal(
        g_strcmp0(trace_reader_header(one)->incomplete, trace_reader_header(other)->incomplete), 0);
    assert_int_equal(trace_reader_length(one), trace_reader_length(other));
    for (uint64_t i = 0; i < trace_reader_length(one); i++) {
        Event events[2];
        assert_int_equal(trace_reader_read(one, &events[0], 1, NULL), 1);
        assert_int_equal(trace_reader_read(other, &events[1], 1, NULL), 1);
        if (i + 1 == trace_reader_length(one)) {
            events[0].time_us = trace_reader_header(one)->run_time_us;
        }
        g_autofree char *expected = describe_event(trace_reader_catalog(one), &events[0]);
        g_autofree char *found = describe_event(trace_reader_catalog(other), &events[1]);
        assert_string_equal(expected, found);
    }
}

const char *rows_of(const char *trace, const char *columns) {
    return shell_ok("heapduel export %s | tail -n +2 | cut -d, -f %s | paste -sd ' '", trace,
                    columns);
}

void assert_import_fails(const char *arguments, const char *part) {
    write_file("kept.hdt", "earlier");
    const char *before = shell_ok("ls -A");
    Outcome outcome = shell("heapduel import %s -o kept.hdt", arguments);
    assert_int_equal(outcome.status, 1);
    assert_contains(outcome.err, part);
    assert_string_equal(shell_ok("cat kept.hdt"), "earlier");
    assert_string_equal(shell_ok("ls -A"), before);
}
