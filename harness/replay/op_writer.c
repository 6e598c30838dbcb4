#include "replay/op_writer.h"

#include "support/error.h"
#include "support/output.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

bool op_writer_open(OpWriter *writer, GError **error) {
    g_autofree char *path = g_build_filename(g_get_tmp_dir(), "heapduel-XXXXXX", NULL);
    *writer = (OpWriter){.descriptor = g_mkstemp_full(path, O_RDWR | O_CLOEXEC, 0600), .used = 1};
    if (writer->descriptor < 0) {
        return error_errno(error, "cannot make a temporary file in %s (set by TMPDIR)",
                           g_get_tmp_dir());
    }
    unlink(path);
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
