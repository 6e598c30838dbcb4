#include "replay/op_writer.h"

#include "support/error.h"
#include "support/output.h"

#include <errno.h>
#include <string.h>

bool op_writer_open(OpWriter *writer, GError **error) {
    *writer = (OpWriter){.descriptor = scratch_file_open(error), .used = 1};
    if (writer->descriptor < 0) {
        return false;
    }
    writer->chunk = g_new0(Op, CHUNK_WORDS + words_for(TRACE_MAX_STRING_SIZE) + 16);
    return true;
}

void op_writer_end_chunk(OpWriter *writer, OpKind last) {
    uint64_t words = writer->used;
    memcpy(writer->chunk, &words, sizeof words);
    writer->chunk[words] = (Op){.kind = (uint8_t)last};
    if (writer->failure == 0 &&
        !write_fully(writer->descriptor, writer->chunk, (words + 1) * sizeof(Op))) {
        writer->failure = errno;
    }
    writer->largest_chunk = MAX(writer->largest_chunk, words);
    writer->used = 1;
}

bool op_writer_finish(OpWriter *writer, GError **error) {
    op_writer_end_chunk(writer, OP_END);
    g_clear_pointer(&writer->chunk, g_free);
    errno = writer->failure;
    return errno == 0 || error_errno(error, "cannot write the compiled trace to %s (set by TMPDIR)",
                                     g_get_tmp_dir());
}
