// The input is the columns of a trace's chunks, parted by 0xff. They are compressed and checksummed
// here, so that changes reach the decoders and do not all end at a checksum.
#include "fuzz/fuzz.h"
#include "trace/format/catalog_codec.h"
#include "trace/format/chunk.h"
#include "trace/format/events.h"

#include <unistd.h>

enum { COLUMN_END = 0xff, MOST_CHUNKS = 4 };

static void take_column(Cursor *input, Column *column) {
    column_reserve(column, (size_t)(input->end - input->at));
    while (cursor_more(input) && *input->at++ != COLUMN_END) {
        column->bytes[column->size++] = input->at[-1];
    }
}

static void write_chunks(ChunkWriter *writer, Cursor input) {
    Column columns[CATALOG_COLUMNS] = {0};
    column_put(&columns[0], ORIGIN_RECORDED);
    column_put_text(&columns[0], "fuzz");
    chunk_write(writer, (Chunk){.type = CHUNK_START}, columns, 1, NULL);
    for (int i = 0; i < MOST_CHUNKS && cursor_more(&input); i++) {
        Chunk chunk = {.type = (ChunkType)(cursor_take(&input) % CHUNK_TYPES)};
        chunk.time_us = cursor_take(&input);
        size_t count = chunk.type == CHUNK_CATALOG  ? CATALOG_COLUMNS
                       : chunk.type == CHUNK_EVENTS ? EVENTS_COLUMNS
                                                    : 1;
        for (size_t k = 0; k < count; k++) {
            take_column(&input, &columns[k]);
        }
        chunk.events = (uint32_t)columns[EVENTS_TOKENS].size;
        chunk_write(writer, chunk, columns, count, NULL);
    }
    columns_release(columns, CATALOG_COLUMNS);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    MemoryFile file = memory_file("", 0);
    ChunkWriter *writer = chunk_writer_new(file.descriptor, file.path);
    write_chunks(writer, (Cursor){data, data + size, false});
    chunk_writer_free(writer);
    check_trace(file.path);
    close(file.descriptor);
    return 0;
}
