#include "trace/writer.h"

#include "support/error.h"
#include "trace/format/catalog_codec.h"
#include "trace/format/chunk.h"
#include "trace/format/events.h"
#include "trace/id_map.h"

// A live block's value in the map: its serial number above these bits.
enum { BLOCK_LIVE = 1, BLOCK_REALLOCABLE = 2, BLOCK_SERIAL_SHIFT = 2 };

// Chunks start short and double, so that a disk that fills early still holds a whole one.
enum { FIRST_CHUNK_EVENTS = 512 };

struct TraceWriter {
    IdMap live;
    uint64_t lasting; // live blocks that have no id
    Serials serials;
    IdMap shapes; // to their tokens
    uint32_t shape_count;
    uint64_t last_shape_site;
    IdMap strings;
    IdMap resources;
    IdMap threads;
    uint64_t thread;
    uint64_t time_us;
    uint64_t events;

    Column columns[EVENTS_COLUMNS];
    uint32_t position; // within the chunk
    uint32_t chunk_events;
    uint32_t last_change_at;
    uint64_t first_serial; // of the chunk
    uint64_t written_time_us;
    GArray *touches;
    GArray *late_touches; // of blocks in chunks already written

    Catalog *catalog;
    CatalogProgress progress;
    uint64_t catalog_bytes;
    ChunkWriter *chunks;
    char *path;
    GError *failure;
};

static void write_chunk(TraceWriter *writer, ChunkType type, Column *columns, size_t count) {
    Chunk chunk = {type, type == CHUNK_EVENTS ? writer->position : 0, writer->written_time_us};
    if (writer->failure == NULL) {
        chunk_write(writer->chunks, chunk, columns, count, &writer->failure);
    }
}

static void put_short_text(Column *column, const char *text) {
    g_autofree char *start = g_strndup(text, CATALOG_MAX_NAME_BYTES);
    column_put_text(column, start);
}

TraceWriter *trace_writer_new(int descriptor, const char *path, TraceOrigin origin,
                              const char *program) {
    TraceWriter *writer = g_new(TraceWriter, 1);
    *writer = (TraceWriter){
        .chunk_events = FIRST_CHUNK_EVENTS,
        .touches = g_array_new(false, false, sizeof(Touch)),
        .late_touches = g_array_new(false, false, sizeof(Touch)),
        .catalog = catalog_new(),
        .progress = CATALOG_NOTHING_WRITTEN,
        .chunks = chunk_writer_new(descriptor, path),
        .path = g_strdup(path),
    };
    id_map_init(&writer->live);
    id_map_init(&writer->shapes);
    id_map_init(&writer->strings);
    id_map_init(&writer->resources);
    id_map_init(&writer->threads);

    Column fields = {0};
    column_put(&fields, origin);
    put_short_text(&fields, program != NULL ? program : "");
    write_chunk(writer, CHUNK_START, &fields, 1);
    columns_release(&fields, 1);
    return writer;
}

// A chunk of its own, ahead of the strings, so that a file that is cut short still says so.
void trace_writer_set_strings_inferred(TraceWriter *writer) {
    Column fields = {0};
    column_put(&fields, FLAG_STRINGS_INFERRED);
    write_chunk(writer, CHUNK_FLAGS, &fields, 1);
    columns_release(&fields, 1);
}

void trace_writer_free(TraceWriter *writer) {
    if (writer == NULL) {
        return;
    }
    id_map_destroy(&writer->live);
    id_map_destroy(&writer->shapes);
    id_map_destroy(&writer->strings);
    id_map_destroy(&writer->resources);
    id_map_destroy(&writer->threads);
    columns_release(writer->columns, EVENTS_COLUMNS);
    g_array_unref(writer->touches);
    g_array_unref(writer->late_touches);
    catalog_free(writer->catalog);
    chunk_writer_free(writer->chunks);
    g_clear_error(&writer->failure);
    g_free(writer->path);
    g_free(writer);
}

Catalog *trace_writer_catalog(TraceWriter *writer) {
    return writer->catalog;
}

uint64_t trace_writer_events(const TraceWriter *writer) {
    return writer->events;
}

static void write_catalog(TraceWriter *writer) {
    Column columns[CATALOG_COLUMNS] = {0};
    while (writer->failure == NULL) {
        size_t size =
            catalog_encode(writer->catalog, writer->late_touches, &writer->progress, columns);
        if (size == 0) {
            break;
        }
        writer->catalog_bytes += size;
        if (writer->catalog_bytes > CATALOG_MAX_STORED_BYTES) {
            error_set(&writer->failure, "%s: names and call stacks pass the limit of %d MiB",
                      writer->path, (int)(CATALOG_MAX_STORED_BYTES >> 20));
        }
        write_chunk(writer, CHUNK_CATALOG, columns, CATALOG_COLUMNS);
    }
    columns_release(columns, CATALOG_COLUMNS);
    g_array_set_size(writer->late_touches, 0);
    writer->progress.touches = 0;
}

static void encode_touches(TraceWriter *writer) {
    touches_sort(writer->touches);
    uint64_t last = writer->first_serial;
    const Touch *touches = (const void *)writer->touches->data;
    for (guint i = 0; i < writer->touches->len; i++) {
        if (i + 1 == writer->touches->len || touches[i + 1].serial != touches[i].serial) {
            column_put(&writer->columns[EVENTS_TOUCHES], touches[i].serial - last);
            column_put(&writer->columns[EVENTS_TOUCHES], touches[i].bytes);
            last = touches[i].serial;
        }
    }
    g_array_set_size(writer->touches, 0);
}

static void flush(TraceWriter *writer) {
    write_catalog(writer);
    if (writer->position == 0) {
        return;
    }
    encode_touches(writer);
    writer->written_time_us = writer->time_us;
    write_chunk(writer, CHUNK_EVENTS, writer->columns, EVENTS_COLUMNS);
    writer->position = writer->last_change_at = 0;
    writer->first_serial = writer->serials.next_serial;
    if (writer->shape_count > MAX_KEPT_SHAPES) {
        id_map_clear(&writer->shapes);
        writer->shape_count = 0;
    }
}

static void put_change(TraceWriter *writer, Change change, uint64_t value) {
    uint64_t gap = writer->position - writer->last_change_at;
    column_put(&writer->columns[EVENTS_CHANGES], gap << 1 | change);
    column_put(&writer->columns[EVENTS_CHANGES], value);
    writer->last_change_at = writer->position;
}

// Whether a map that numbers at most `limit` keys can take this one.
static bool has_room_for(const IdMap *map, uint64_t key, size_t limit) {
    return map->count < limit || id_map_find(map, key)->value != 0;
}

static void note_touch(TraceWriter *writer, uint64_t serial, uint64_t bytes) {
    Touch touch = {serial, bytes};
    g_array_append_val(serial >= writer->first_serial ? writer->touches : writer->late_touches,
                       touch);
}

static inline void put_shape(TraceWriter *writer, const TraceEntry *entry, uint64_t flags) {
    // A shape too large for a 64-bit key is rare enough to be spelled out each time.
    if (G_LIKELY(entry->size <= UINT32_MAX && entry->site < 1U << (32 - SHAPE_FLAG_BITS))) {
        uint64_t key = entry->size << 32 | (uint64_t)entry->site << SHAPE_FLAG_BITS | flags;
        IdEntry *known = id_map_find(&writer->shapes, key);
        if (G_LIKELY(known->value != 0)) {
            column_put(&writer->columns[EVENTS_TOKENS], known->value);
            return;
        }
        id_map_fill(&writer->shapes, known, key, TOKEN_FIRST_SHAPE + writer->shape_count);
    }
    writer->shape_count++;
    column_put(&writer->columns[EVENTS_TOKENS], TOKEN_NEW_SHAPE);
    column_put(&writer->columns[EVENTS_SHAPE_SITES], flags);
    column_put(&writer->columns[EVENTS_SHAPE_SITES], zigzag(entry->site - writer->last_shape_site));
    column_put(&writer->columns[EVENTS_SHAPE_SIZES], entry->size);
    writer->last_shape_site = entry->site;
}

// Takes the next serial number, and returns the block's value for the map.
static inline uint64_t start_block(TraceWriter *writer, const TraceEntry *entry, bool reallocable) {
    uint64_t serial = writer->serials.next_serial++;
    if (G_UNLIKELY(entry->touched != TOUCHED_UNKNOWN)) {
        note_touch(writer, serial, entry->touched);
    }
    return serial << BLOCK_SERIAL_SHIFT | BLOCK_LIVE | (reallocable ? BLOCK_REALLOCABLE : 0);
}

static inline void put_reference(TraceWriter *writer, const IdEntry *block) {
    column_put(&writer->columns[EVENTS_REFERENCES],
               reference_encode(&writer->serials, block->value >> BLOCK_SERIAL_SHIFT));
}

static bool put_key(TraceWriter *writer, const TraceEntry *entry) {
    bool is_string = entry->op == EVENT_STRING;
    IdMap *keys = is_string ? &writer->strings : &writer->resources;
    uint64_t key = is_string ? entry->key ^ id_mix(entry->size) : entry->key;
    if ((is_string && entry->size > TRACE_MAX_STRING_SIZE) ||
        !has_room_for(keys, key, TRACE_MAX_KEYS)) {
        return false;
    }
    size_t known = keys->count;
    uint32_t number = id_map_number(keys, key);
    column_put(&writer->columns[EVENTS_KEYS], number == known ? 0 : number + 1);
    return true;
}

static inline TraceStatus add_request(TraceWriter *writer, const TraceEntry *entry) {
    IdEntry *block = entry->lasting ? NULL : id_map_find(&writer->live, entry->id);
    if (block != NULL && block->value != 0) {
        return TRACE_ID_LIVE;
    }
    if (entry->size > TRACE_MAX_BLOCK_SIZE || entry->align > TRACE_MAX_ALIGN ||
        (entry->align & (entry->align - 1)) != 0 ||
        writer->live.count + writer->lasting == TRACE_MAX_LIVE_BLOCKS ||
        (entry->op != EVENT_ALLOC && !put_key(writer, entry))) {
        return TRACE_PAST_LIMIT;
    }
    uint64_t align_log2 = entry->align == 0 ? 0 : (uint64_t)__builtin_ctzll(entry->align);
    put_shape(writer, entry,
              entry->op | (entry->zeroed ? SHAPE_ZEROED : 0) | align_log2 << SHAPE_ALIGN_SHIFT);
    uint64_t value = start_block(writer, entry, entry->op == EVENT_ALLOC);
    if (block != NULL) {
        id_map_fill(&writer->live, block, entry->id, value);
    }
    writer->lasting += entry->lasting;
    return TRACE_ADDED;
}

static inline TraceStatus add_realloc(TraceWriter *writer, const TraceEntry *entry) {
    IdEntry *block = id_map_find(&writer->live, entry->id);
    if ((block->value & BLOCK_REALLOCABLE) == 0) {
        return block->value == 0 ? TRACE_UNKNOWN_ID : TRACE_NOT_REALLOCABLE;
    }
    bool moves = entry->new_id != entry->id;
    if (moves && id_map_find(&writer->live, entry->new_id)->value != 0) {
        return TRACE_ID_LIVE;
    }
    if (entry->size > TRACE_MAX_BLOCK_SIZE) {
        return TRACE_PAST_LIMIT;
    }
    put_shape(writer, entry, EVENT_REALLOC);
    put_reference(writer, block);
    uint64_t value = block->value = start_block(writer, entry, true);
    if (moves) {
        id_map_remove(&writer->live, block);
        id_map_fill(&writer->live, id_map_find(&writer->live, entry->new_id), entry->new_id, value);
    }
    return TRACE_ADDED;
}

static inline TraceStatus add_free(TraceWriter *writer, const TraceEntry *entry) {
    IdEntry *block = id_map_find(&writer->live, entry->id);
    if (block->value == 0) {
        return TRACE_UNKNOWN_ID;
    }
    column_put(&writer->columns[EVENTS_TOKENS], TOKEN_FREE);
    put_reference(writer, block);
    id_map_remove(&writer->live, block);
    return TRACE_ADDED;
}

static inline TraceStatus add_call(TraceWriter *writer, const TraceEntry *entry) {
    bool switches = entry->thread != writer->thread || writer->events == 0;
    if (switches && !has_room_for(&writer->threads, entry->thread, TRACE_MAX_THREADS)) {
        return TRACE_PAST_LIMIT;
    }
    TraceStatus status = entry->op == EVENT_FREE      ? add_free(writer, entry)
                         : entry->op == EVENT_REALLOC ? add_realloc(writer, entry)
                                                      : add_request(writer, entry);
    if (status != TRACE_ADDED) {
        return status;
    }
    if (switches) {
        put_change(writer, CHANGE_THREAD, id_map_number(&writer->threads, entry->thread));
        writer->thread = entry->thread;
    }
    writer->events++;
    return TRACE_ADDED;
}

TraceStatus trace_writer_add(TraceWriter *writer, const TraceEntry *entry) {
    if (G_UNLIKELY(writer->position == writer->chunk_events)) {
        flush(writer);
        writer->chunk_events = MIN(2 * writer->chunk_events, CHUNK_MAX_EVENTS);
    }
    if (G_UNLIKELY(writer->failure != NULL)) {
        return TRACE_WRITE_FAILED;
    }
    if (entry->op == EVENT_FRAME) {
        column_put(&writer->columns[EVENTS_TOKENS], TOKEN_FRAME);
    } else if (entry->op == EVENT_LEVEL) {
        column_put(&writer->columns[EVENTS_TOKENS], TOKEN_LEVEL);
        column_put(&writer->columns[EVENTS_KEYS], entry->key);
    } else {
        TraceStatus status = add_call(writer, entry);
        if (status != TRACE_ADDED) {
            return status;
        }
    }
    if (entry->time_us > writer->time_us) {
        put_change(writer, CHANGE_TIME, entry->time_us - writer->time_us);
        writer->time_us = entry->time_us;
    }
    writer->position++;
    return TRACE_ADDED;
}

void trace_writer_expect(const TraceWriter *writer, uint64_t id) {
    __builtin_prefetch(&writer->live.entries[id_map_home(&writer->live, id)], 1);
}

TraceStatus trace_writer_set_touched(TraceWriter *writer, uint64_t id, uint64_t bytes) {
    if (writer->failure != NULL) {
        return TRACE_WRITE_FAILED;
    }
    const IdEntry *block = id_map_find(&writer->live, id);
    if (block->value == 0) {
        return TRACE_UNKNOWN_ID;
    }
    note_touch(writer, block->value >> BLOCK_SERIAL_SHIFT, bytes);
    return TRACE_ADDED;
}

bool trace_writer_finish(TraceWriter *writer, uint64_t run_time_us, const char *incomplete,
                         GError **error) {
    flush(writer);
    Column fields = {0};
    if (incomplete != NULL) {
        put_short_text(&fields, incomplete);
    }
    writer->written_time_us = MAX(run_time_us, writer->time_us);
    write_chunk(writer, CHUNK_END, &fields, 1);
    columns_release(&fields, 1);
    if (writer->failure != NULL) {
        g_propagate_error(error, g_error_copy(writer->failure));
    }
    return writer->failure == NULL;
}
