// Collects ops into chunks and writes them to a temporary file that has no name.
#pragma once

#include "replay/ops.h"

#include <glib.h>

typedef struct {
    int descriptor;
    int failure; // errno of the first write that failed
    Op *chunk;   // its first word is the count
    size_t used;
    size_t largest_chunk;
} OpWriter;

// Small enough that loading a chunk leaves most of the allocator's data in the cache.
enum { CHUNK_WORDS = 8192 };

bool op_writer_open(OpWriter *writer, GError **error);
void op_writer_end_chunk(OpWriter *writer, OpKind last);
// Ends the list and frees the writer's memory. The descriptor becomes the caller's.
bool op_writer_finish(OpWriter *writer, GError **error);

// Appends an op and returns room for the operands after it, at most a string's limit.
static inline void *op_writer_add(OpWriter *writer, Op op, size_t operand_bytes) {
    if (writer->used >= CHUNK_WORDS) {
        op_writer_end_chunk(writer, OP_NEXT_CHUNK);
    }
    Op *place = &writer->chunk[writer->used];
    *place = op;
    writer->used += 1 + words_for(operand_bytes);
    return place + 1;
}
