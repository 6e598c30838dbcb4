// The trace file's container: a signature and a version, then chunks of compressed columns.
//
// A chunk's header has a checksum of its own, seeded with the one before. So a wrong length is told
// from a cut, and a dropped, repeated or moved chunk is damage. Event chunks continue one zstd
// stream, and all other chunks another, so that either can be read without the other.
#pragma once

#include "trace/format/column.h"

#include <glib.h>

#define TRACE_FORMAT_VERSION 1
#define CHUNK_MAX_BYTES (16 << 20)

typedef enum {
    CHUNK_START,
    CHUNK_CATALOG,
    CHUNK_EVENTS,
    CHUNK_END,
    CHUNK_FLAGS,
    CHUNK_TYPES
} ChunkType;

enum { FLAG_STRINGS_INFERRED = 1 };

typedef struct {
    ChunkType type;
    uint32_t events;  // marks included
    uint64_t time_us; // the trace's clock at the chunk's end
} Chunk;

typedef struct ChunkWriter ChunkWriter;

ChunkWriter *chunk_writer_new(int descriptor, const char *path);
void chunk_writer_free(ChunkWriter *writer);
// Empties the columns, whether or not it succeeds.
bool chunk_write(ChunkWriter *writer, Chunk chunk, Column *columns, size_t count, GError **error);

typedef struct ChunkReader ChunkReader;

typedef enum {
    CHUNK_READ,
    CHUNK_NONE, // the file ends here
    CHUNK_CUT,  // it ends within this chunk
    CHUNK_FAILED,
} ChunkStatus;

ChunkReader *chunk_reader_open(const char *path, GError **error);
void chunk_reader_close(ChunkReader *reader);
void chunk_reader_rewind(ChunkReader *reader);
// Reads the next chunk and checks it.
ChunkStatus chunk_next(ChunkReader *reader, Chunk *chunk, GError **error);
// Decompresses that chunk. Since the last rewind, unpack every event chunk or every other chunk.
// The cursors are valid until the next one is unpacked.
bool chunk_unpack(ChunkReader *reader, Cursor *columns, size_t count, GError **error);
// A hash of the file up to that chunk's end.
uint64_t chunk_reader_hash(const ChunkReader *reader);
// Reports that chunk as damaged, and returns false.
bool chunk_damaged(const ChunkReader *reader, const char *how, GError **error);
