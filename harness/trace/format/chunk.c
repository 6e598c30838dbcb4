#include "trace/format/chunk.h"

#include "support/error.h"
#include "support/output.h"

#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>
#include <zstd.h>

_Static_assert(G_BYTE_ORDER == G_LITTLE_ENDIAN, "headers are stored as they lie in memory");

// Setting up the full window would take most of each fuzzed input's time.
#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
enum { WINDOW_LOG = 10 };
#else
enum { WINDOW_LOG = 24 };
#endif

enum {
    HASH_LOG = 19,
    COMPRESSION_LEVEL = 7,
    // From this size on, a column gains from a zstd block, and so statistics, of its own.
    OWN_BLOCK_BYTES = 1024,
};

typedef struct {
    char signature[8];
    uint32_t version;
} Preamble;

static const Preamble preamble = {{'\x89', 'H', 'D', 'T', '\r', '\n', '\x1a', '\n'},
                                  TRACE_FORMAT_VERSION};

typedef struct {
    uint32_t type;
    uint32_t events;
    uint32_t packed_size;
    uint32_t size;
    uint64_t time_us;
    uint64_t packed_hash;
    uint64_t hash; // of the fields above
} StoredHeader;

static uint64_t hash_header(const StoredHeader *header, uint64_t previous) {
    return XXH3_64bits_withSeed(header, offsetof(StoredHeader, hash), previous);
}

struct ChunkWriter {
    int descriptor;
    char *path;
    ZSTD_CCtx *events;
    ZSTD_CCtx *others;
    Column sizes;
    Column packed;
    uint64_t hash;
};

static ZSTD_CCtx *new_compressor(void) {
    ZSTD_CCtx *compressor = ZSTD_createCCtx();
    ZSTD_CCtx_setParameter(compressor, ZSTD_c_compressionLevel, COMPRESSION_LEVEL);
    ZSTD_CCtx_setParameter(compressor, ZSTD_c_windowLog, WINDOW_LOG);
    ZSTD_CCtx_setParameter(compressor, ZSTD_c_hashLog, MIN(WINDOW_LOG, HASH_LOG));
    return compressor;
}

ChunkWriter *chunk_writer_new(int descriptor, const char *path) {
    ChunkWriter *writer = g_new(ChunkWriter, 1);
    *writer = (ChunkWriter){
        .descriptor = descriptor,
        .path = g_strdup(path),
        .events = new_compressor(),
        .others = new_compressor(),
    };
    return writer;
}

void chunk_writer_free(ChunkWriter *writer) {
    ZSTD_freeCCtx(writer->events);
    ZSTD_freeCCtx(writer->others);
    columns_release(&writer->sizes, 1);
    columns_release(&writer->packed, 1);
    g_free(writer->path);
    g_free(writer);
}

// Appends `column` to `packed` and empties it. Returns a zstd result.
static size_t compress(ZSTD_CCtx *compressor, Column *column, bool flush, Column *packed) {
    ZSTD_inBuffer in = {column->bytes, column->size, 0};
    column->size = 0;
    size_t result = 0;
    do {
        column_reserve(packed, ZSTD_CStreamOutSize());
        ZSTD_outBuffer out = {packed->bytes, packed->capacity, packed->size};
        result =
            ZSTD_compressStream2(compressor, &out, &in, flush ? ZSTD_e_flush : ZSTD_e_continue);
        packed->size = out.pos;
    } while (!ZSTD_isError(result) && (in.pos < in.size || (flush && result != 0)));
    return result;
}

bool chunk_write(ChunkWriter *writer, Chunk chunk, Column *columns, size_t count, GError **error) {
    StoredHeader header = {.type = chunk.type, .events = chunk.events, .time_us = chunk.time_us};
    for (size_t i = 0; i < count; i++) {
        column_put(&writer->sizes, columns[i].size);
        header.size += (uint32_t)columns[i].size;
    }
    header.size += (uint32_t)writer->sizes.size;

    Column *packed = &writer->packed;
    packed->size = 0;
    column_reserve(packed, sizeof header);
    packed->size = sizeof header;
    ZSTD_CCtx *compressor = chunk.type == CHUNK_EVENTS ? writer->events : writer->others;
    size_t result = compress(compressor, &writer->sizes, false, packed);
    for (size_t i = 0; i < count; i++) {
        bool flush = i + 1 == count || columns[i].size >= OWN_BLOCK_BYTES;
        result = ZSTD_isError(result) ? result : compress(compressor, &columns[i], flush, packed);
        columns[i].size = 0;
    }
    if (ZSTD_isError(result)) {
        return error_set(error, "cannot compress %s: %s", writer->path, ZSTD_getErrorName(result));
    }
    header.packed_size = (uint32_t)(packed->size - sizeof header);
    header.packed_hash = XXH3_64bits(packed->bytes + sizeof header, header.packed_size);
    header.hash = writer->hash = hash_header(&header, writer->hash);
    memcpy(packed->bytes, &header, sizeof header);
    return ((chunk.type != CHUNK_START ||
             write_fully(writer->descriptor, &preamble, sizeof preamble)) &&
            write_fully(writer->descriptor, packed->bytes, packed->size)) ||
           error_errno(error, "cannot write %s", writer->path);
}

struct ChunkReader {
    int descriptor;
    char *path;
    ZSTD_DCtx *decompressor;
    off_t start; // of the present chunk
    off_t next;
    StoredHeader header;
    Column packed;
    Column unpacked;
};

static ChunkStatus read_at(ChunkReader *reader, off_t at, void *bytes, size_t size,
                           GError **error) {
    ssize_t got = TEMP_FAILURE_RETRY(pread(reader->descriptor, bytes, size, at));
    if (got < 0) {
        error_errno(error, "cannot read %s", reader->path);
        return CHUNK_FAILED;
    }
    if ((size_t)got == size) {
        return CHUNK_READ;
    }
    return got == 0 ? CHUNK_NONE : CHUNK_CUT;
}

static bool check_preamble(ChunkReader *reader, GError **error) {
    struct stat status;
    if (reader->descriptor < 0 || fstat(reader->descriptor, &status) != 0) {
        return error_errno(error, "cannot open %s", reader->path);
    }
    if (!S_ISREG(status.st_mode)) {
        return error_set(error, "%s is a %s, not a trace file", reader->path,
                         S_ISDIR(status.st_mode) ? "folder" : "pipe or device");
    }
    Preamble found;
    ChunkStatus read = read_at(reader, 0, &found, sizeof found, error);
    if (read == CHUNK_FAILED) {
        return false;
    }
    if (read == CHUNK_NONE) {
        return error_set(error, "%s is empty", reader->path);
    }
    if (read == CHUNK_CUT || found.version == 0 ||
        memcmp(found.signature, preamble.signature, sizeof found.signature) != 0) {
        return error_set(error,
                         "%s is not a heapduel trace; 'heapduel import' makes one from a text "
                         "trace or another tool's",
                         reader->path);
    }
    return found.version <= TRACE_FORMAT_VERSION ||
           error_set(error,
                     "%s has trace format %u, and this heapduel reads up to %d; use a newer "
                     "heapduel",
                     reader->path, found.version, TRACE_FORMAT_VERSION);
}

ChunkReader *chunk_reader_open(const char *path, GError **error) {
    ChunkReader *reader = g_new0(ChunkReader, 1);
    reader->path = g_strdup(path);
    reader->decompressor = ZSTD_createDCtx();
    ZSTD_DCtx_setParameter(reader->decompressor, ZSTD_d_windowLogMax, WINDOW_LOG);
    // Without O_NONBLOCK, a named pipe would hang here before it could be refused.
    reader->descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (!check_preamble(reader, error)) {
        chunk_reader_close(reader);
        return NULL;
    }
    chunk_reader_rewind(reader);
    return reader;
}

void chunk_reader_close(ChunkReader *reader) {
    if (reader->descriptor >= 0) {
        close(reader->descriptor);
    }
    ZSTD_freeDCtx(reader->decompressor);
    columns_release(&reader->packed, 1);
    columns_release(&reader->unpacked, 1);
    g_free(reader->path);
    g_free(reader);
}

void chunk_reader_rewind(ChunkReader *reader) {
    reader->next = sizeof preamble;
    reader->header.hash = 0;
    ZSTD_DCtx_reset(reader->decompressor, ZSTD_reset_session_only);
}

uint64_t chunk_reader_hash(const ChunkReader *reader) {
    return reader->header.hash;
}

bool chunk_damaged(const ChunkReader *reader, const char *how, GError **error) {
    return error_set(error, "%s is damaged: the chunk at byte %" PRId64 " %s", reader->path,
                     (int64_t)reader->start, how);
}

static ChunkStatus fail(const ChunkReader *reader, const char *how, GError **error) {
    chunk_damaged(reader, how, error);
    return CHUNK_FAILED;
}

ChunkStatus chunk_next(ChunkReader *reader, Chunk *chunk, GError **error) {
    StoredHeader header;
    reader->start = reader->next;
    ChunkStatus status = read_at(reader, reader->start, &header, sizeof header, error);
    if (status != CHUNK_READ) {
        return status;
    }
    if (header.hash != hash_header(&header, reader->header.hash)) {
        return fail(reader, "has a wrong header, or is out of place", error);
    }
    if (header.type >= CHUNK_TYPES || header.size > CHUNK_MAX_BYTES ||
        header.packed_size > 2 * CHUNK_MAX_BYTES) {
        return fail(reader, "has an impossible type or size", error);
    }
    off_t body = reader->start + (off_t)sizeof header;
    column_reserve(&reader->packed, header.packed_size);
    status = read_at(reader, body, reader->packed.bytes, header.packed_size, error);
    if (status != CHUNK_READ) {
        return status == CHUNK_NONE ? CHUNK_CUT : status;
    }
    if (header.packed_hash != XXH3_64bits(reader->packed.bytes, header.packed_size)) {
        return fail(reader, "does not match its checksum", error);
    }
    reader->header = header;
    reader->next = body + header.packed_size;
    *chunk = (Chunk){(ChunkType)header.type, header.events, header.time_us};
    return CHUNK_READ;
}

bool chunk_unpack(ChunkReader *reader, Cursor *columns, size_t count, GError **error) {
    size_t size = reader->header.size;
    column_reserve(&reader->unpacked, size + 1); // the extra byte shows a body that is too long
    ZSTD_inBuffer in = {reader->packed.bytes, reader->header.packed_size, 0};
    ZSTD_outBuffer out = {reader->unpacked.bytes, size + 1, 0};
    if (ZSTD_isError(ZSTD_decompressStream(reader->decompressor, &out, &in)) || in.pos != in.size ||
        out.pos != size) {
        return chunk_damaged(reader, "does not decompress", error);
    }
    const uint8_t *end = reader->unpacked.bytes + size;
    Cursor sizes = {reader->unpacked.bytes, end, false};
    Cursor body = sizes;
    for (size_t i = 0; i < count; i++) {
        cursor_take(&body);
    }
    for (size_t i = 0; i < count; i++) {
        uint32_t length = cursor_take_below(&sizes, (uint32_t)(end - body.at) + 1);
        columns[i] = (Cursor){body.at, body.at + length, false};
        body.at += length;
    }
    return (!sizes.broken && body.at == end) ||
           chunk_damaged(reader, "has columns of wrong sizes", error);
}
