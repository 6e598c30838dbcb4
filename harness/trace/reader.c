#include "trace/reader.h"

#include "trace/format/catalog_codec.h"
#include "trace/format/decoder.h"

// Few enough to stay in the nearest cache between decoding and unpacking.
enum { STEP_EVENTS = 512 };

struct TraceReader {
    ChunkReader *chunks;
    TraceHeader header;
    char *program;
    char *incomplete;
    Catalog *catalog;
    uint64_t catalog_bytes;
    GArray *late_touches;
    uint64_t hash;
    uint64_t length;

    Decoder *decoder;
    EventPack *pack;
    uint64_t position;
    GError *failure;
};

static bool invalid(const TraceReader *reader, GError **error) {
    return chunk_damaged(reader->chunks, "holds invalid data", error);
}

static bool read_start(TraceReader *reader, GError **error) {
    Cursor fields;
    if (!chunk_unpack(reader->chunks, &fields, 1, error)) {
        return false;
    }
    reader->header.origin = (TraceOrigin)cursor_take_below(&fields, ORIGIN_TABLE + 1);
    reader->program = g_utf8_make_valid(cursor_take_text(&fields), -1);
    return cursors_spent(&fields, 1) || invalid(reader, error);
}

static bool read_flags(TraceReader *reader, GError **error) {
    Cursor fields;
    if (!chunk_unpack(reader->chunks, &fields, 1, error)) {
        return false;
    }
    reader->header.strings_inferred = cursor_take_below(&fields, FLAG_STRINGS_INFERRED + 1) != 0;
    return cursors_spent(&fields, 1) || invalid(reader, error);
}

static bool read_catalog(TraceReader *reader, GError **error) {
    Cursor columns[CATALOG_COLUMNS];
    if (!chunk_unpack(reader->chunks, columns, CATALOG_COLUMNS, error)) {
        return false;
    }
    reader->catalog_bytes += (uint64_t)(columns[CATALOG_COLUMNS - 1].end - columns[0].at);
    return (reader->catalog_bytes <= CATALOG_MAX_STORED_BYTES &&
            catalog_decode(reader->catalog, reader->late_touches, columns)) ||
           invalid(reader, error);
}

static bool read_end(TraceReader *reader, GError **error) {
    Cursor fields;
    if (!chunk_unpack(reader->chunks, &fields, 1, error)) {
        return false;
    }
    if (cursor_more(&fields)) {
        reader->incomplete = g_utf8_make_valid(cursor_take_text(&fields), -1);
    }
    if (!cursors_spent(&fields, 1)) {
        return invalid(reader, error);
    }
    Chunk chunk;
    return chunk_next(reader->chunks, &chunk, NULL) == CHUNK_NONE ||
           chunk_damaged(reader->chunks, "lies past the trace's end", error);
}

static bool take_in(TraceReader *reader, Chunk chunk, GError **error) {
    if ((chunk.type == CHUNK_START) != (reader->program == NULL) ||
        chunk.time_us < reader->header.run_time_us) {
        return invalid(reader, error);
    }
    reader->hash = chunk_reader_hash(reader->chunks);
    reader->header.run_time_us = chunk.time_us;
    switch (chunk.type) {
    case CHUNK_START:
        return read_start(reader, error);
    case CHUNK_FLAGS:
        return read_flags(reader, error);
    case CHUNK_CATALOG:
        return read_catalog(reader, error);
    case CHUNK_END:
        return read_end(reader, error);
    default:
        reader->length += chunk.events;
        return (chunk.events > 0 && chunk.events <= CHUNK_MAX_EVENTS) || invalid(reader, error);
    }
}

// Checks every chunk, and reads all but the events.
static bool survey(TraceReader *reader, GError **error) {
    Chunk chunk = {0};
    while (chunk.type != CHUNK_END) {
        ChunkStatus status = chunk_next(reader->chunks, &chunk, error);
        if (status == CHUNK_NONE || status == CHUNK_CUT) {
            reader->incomplete = g_strdup("the file is cut short");
            return reader->program != NULL || chunk_damaged(reader->chunks, "is cut short", error);
        }
        if (status == CHUNK_FAILED || !take_in(reader, chunk, error)) {
            return false;
        }
    }
    return true;
}

TraceReader *trace_reader_open(const char *path, GError **error) {
    ChunkReader *chunks = chunk_reader_open(path, error);
    if (chunks == NULL) {
        return NULL;
    }
    TraceReader *reader = g_new(TraceReader, 1);
    *reader = (TraceReader){
        .chunks = chunks,
        .pack = g_new0(EventPack, 1),
        .catalog = catalog_new(),
        .late_touches = g_array_new(false, false, sizeof(Touch)),
    };
    if (!survey(reader, error)) {
        trace_reader_close(reader);
        return NULL;
    }
    reader->header.program = reader->program;
    reader->header.incomplete = reader->incomplete;
    touches_sort(reader->late_touches);
    trace_reader_rewind(reader);
    return reader;
}

void trace_reader_close(TraceReader *reader) {
    if (reader == NULL) {
        return;
    }
    g_clear_pointer(&reader->decoder, decoder_free);
    g_clear_error(&reader->failure);
    chunk_reader_close(reader->chunks);
    catalog_free(reader->catalog);
    g_array_unref(reader->late_touches);
    g_free(reader->pack);
    g_free(reader->program);
    g_free(reader->incomplete);
    g_free(reader);
}

const TraceHeader *trace_reader_header(const TraceReader *reader) {
    return &reader->header;
}

const Catalog *trace_reader_catalog(const TraceReader *reader) {
    return reader->catalog;
}

uint64_t trace_reader_hash(const TraceReader *reader) {
    return reader->hash;
}

uint64_t trace_reader_length(const TraceReader *reader) {
    return reader->length;
}

void trace_reader_rewind(TraceReader *reader) {
    g_clear_pointer(&reader->decoder, decoder_free);
    g_clear_error(&reader->failure);
    reader->decoder = decoder_new(reader->catalog, reader->late_touches);
    reader->position = 0;
    chunk_reader_rewind(reader->chunks);
}

static bool load_events(TraceReader *reader, GError **error) {
    Chunk chunk = {0};
    while (chunk.type != CHUNK_EVENTS) {
        ChunkStatus status = chunk_next(reader->chunks, &chunk, error);
        if (status == CHUNK_FAILED) {
            return false;
        }
        if (status != CHUNK_READ || chunk.events > CHUNK_MAX_EVENTS) {
            return chunk_damaged(reader->chunks, "has changed since it was opened", error);
        }
    }
    Cursor columns[EVENTS_COLUMNS];
    if (!chunk_unpack(reader->chunks, columns, EVENTS_COLUMNS, error)) {
        return false;
    }
    decoder_load(reader->decoder, chunk, columns);
    return true;
}

size_t trace_reader_read_pack(TraceReader *reader, EventPack *pack, size_t capacity,
                              GError **error) {
    size_t wanted = MIN(capacity, reader->length - reader->position);
    wanted = MIN(wanted, PACK_EVENTS);
    pack_clear(pack);
    for (size_t done = 0; done < wanted && reader->failure == NULL;) {
        if (decoder_left(reader->decoder) == 0 && !load_events(reader, &reader->failure)) {
            break;
        }
        size_t count = MIN(wanted - done, decoder_left(reader->decoder));
        if (!decoder_run(reader->decoder, pack, count)) {
            invalid(reader, &reader->failure);
        }
        done += count;
    }
    if (reader->failure != NULL) {
        g_propagate_error(error, g_error_copy(reader->failure));
        pack_clear(pack);
        return 0;
    }
    reader->position += wanted;
    return wanted;
}

size_t trace_reader_read(TraceReader *reader, Event *events, size_t capacity, GError **error) {
    size_t done = 0;
    while (trace_reader_read_pack(reader, reader->pack, MIN(capacity - done, STEP_EVENTS), error) >
           0) {
        done += pack_take(reader->pack, events + done, STEP_EVENTS);
    }
    return reader->failure == NULL ? done : 0;
}
