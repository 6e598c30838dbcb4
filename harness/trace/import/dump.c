#include "trace/import/dump.h"

#include "support/error.h"
#include "support/progress.h"
#include "support/text.h"
#include "trace/input.h"
#include "trace/text/cell.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <string.h>
#include <unistd.h>

enum { READ_BYTES = 1 << 16 };

struct Dump {
    const Import *import;
    int descriptor;
    struct archive *archive;
    char *text; // DUMP_MAX_LINE_BYTES
    Cell line;
    uint64_t line_number;
    bool cut;
    uint64_t unknown_frees;
    uint64_t missed_frees;
};

static bool unreadable(const Dump *dump, GError **error) {
    int code = archive_errno(dump->archive);
    bool from_system = code > 0 && code != EILSEQ;
    const char *cause = from_system ? g_strerror(code) : archive_error_string(dump->archive);
    return error_set(error, "cannot read %s: %s", input_name(dump->import->path),
                     cause != NULL ? cause : "it is damaged");
}

// Moves to the next file, past folders and what macOS adds to a zip. Returns libarchive's status.
static int next_file(Dump *dump) {
    for (;;) {
        struct archive_entry *entry = NULL;
        int status = archive_read_next_header(dump->archive, &entry);
        if (status != ARCHIVE_OK && status != ARCHIVE_WARN) {
            return status;
        }
        const char *name = archive_entry_pathname(entry);
        if (archive_entry_filetype(entry) == AE_IFREG &&
            (name == NULL || !g_str_has_prefix(name, "__MACOSX/"))) {
            return ARCHIVE_OK;
        }
    }
}

Dump *dump_open(const Import *import, GError **error) {
    int descriptor = input_open(import->path, error);
    if (descriptor < 0) {
        return NULL;
    }
    g_autoptr(Dump) dump = g_new(Dump, 1);
    *dump = (Dump){.import = import,
                   .descriptor = descriptor,
                   .archive = archive_read_new(),
                   .text = g_malloc(DUMP_MAX_LINE_BYTES)};
    archive_read_support_filter_gzip(dump->archive);
    archive_read_support_filter_zstd(dump->archive);
    archive_read_support_format_zip(dump->archive);
    archive_read_support_format_raw(dump->archive);
    archive_read_support_format_empty(dump->archive);
    int status = archive_read_open_fd(dump->archive, descriptor, READ_BYTES);
    status = status == ARCHIVE_OK ? next_file(dump) : status;
    if (status == ARCHIVE_EOF) {
        error_set(error, "%s is empty", input_name(import->path));
    } else if (status != ARCHIVE_OK) {
        unreadable(dump, error);
    }
    return status == ARCHIVE_OK ? g_steal_pointer(&dump) : NULL;
}

void dump_close(Dump *dump) {
    archive_read_free(dump->archive);
    close(dump->descriptor);
    g_free(dump->text);
    g_free(dump);
}

bool dump_refuse(const Dump *dump, const char *problem, GError **error) {
    return input_error(error, dump->import->path, dump->line_number, "'%s' %s",
                       input_excerpt(dump->line.text, dump->line.size).text, problem);
}

static bool hand_over(Dump *dump, Cell line, DumpLineReader *reader, void *context,
                      GError **error) {
    if (dump->line_number++ == 0 && line.size >= 3 && memcmp(line.text, "\xef\xbb\xbf", 3) == 0) {
        line = (Cell){line.text + 3, line.size - 3};
    }
    dump->line = cell_trim(line);
    return dump->line.size == 0 || reader(dump, dump->line, context, error);
}

bool dump_read(Dump *dump, DumpLineReader *reader, void *context, bool trust_last_line,
               GError **error) {
    size_t pending = 0;
    for (la_ssize_t got = 1; got > 0;) {
        if (pending == DUMP_MAX_LINE_BYTES) {
            return input_error(error, dump->import->path, dump->line_number + 1,
                               "a line may have at most %d MiB", DUMP_MAX_LINE_BYTES >> 20);
        }
        got = archive_read_data(dump->archive, dump->text + pending,
                                MIN(READ_BYTES, DUMP_MAX_LINE_BYTES - pending));
        if (got < 0) {
            return unreadable(dump, error);
        }
        const char *at = dump->text;
        const char *end = at + pending + got;
        for (const char *stop; (stop = memchr(at, '\n', (size_t)(end - at))); at = stop + 1) {
            if (!hand_over(dump, (Cell){at, (size_t)(stop - at)}, reader, context, error)) {
                return false;
            }
        }
        pending = (size_t)(end - at);
        memmove(dump->text, at, pending);
        progress_show(input_name(dump->import->path), input_share_read(dump->descriptor));
    }
    Cell last = cell_trim((Cell){dump->text, pending});
    dump->cut = last.size > 0 && !(trust_last_line && hand_over(dump, last, reader, context, NULL));
    return next_file(dump) != ARCHIVE_OK ||
           error_set(error, "%s holds more than one file; unpack it and import one of them",
                     input_name(dump->import->path));
}

static TraceStatus add_mended(Dump *dump, TraceEntry *entry) {
    TraceWriter *writer = dump->import->writer;
    TraceStatus status = trace_writer_add(writer, entry);
    if (status == TRACE_UNKNOWN_ID) {
        dump->unknown_frees++;
        if (entry->op == EVENT_FREE) {
            return TRACE_ADDED;
        }
        entry->op = EVENT_ALLOC;
        entry->id = entry->new_id;
        status = trace_writer_add(writer, entry);
    }
    if (status == TRACE_ID_LIVE) {
        dump->missed_frees++;
        TraceEntry missed = *entry;
        missed.op = EVENT_FREE;
        missed.id = entry->op == EVENT_REALLOC ? entry->new_id : entry->id;
        trace_writer_add(writer, &missed);
        status = trace_writer_add(writer, entry);
    }
    return status;
}

bool dump_add(Dump *dump, TraceEntry entry, GError **error) {
    entry.touched = TOUCHED_UNKNOWN;
    if (entry.op == EVENT_REALLOC && entry.id == 0) {
        entry.op = EVENT_ALLOC;
        entry.id = entry.new_id;
    } else if (entry.op == EVENT_REALLOC && entry.new_id == 0) {
        entry.op = EVENT_FREE;
        entry.id = entry.size == 0 ? entry.id : 0;
    }
    TraceStatus status = entry.id == 0 ? TRACE_ADDED : add_mended(dump, &entry);
    if (status == TRACE_WRITE_FAILED) {
        return trace_writer_finish(dump->import->writer, 0, NULL, error);
    }
    return status == TRACE_ADDED ||
           input_error(error, dump->import->path, dump->line_number, TRACE_LIMITS_MESSAGE);
}

static void note_count(const Dump *dump, uint64_t count, const char *what) {
    if (count != 0) {
        g_ptr_array_add(dump->import->notes,
                        g_strdup_printf("%s: %s", what, text_count(count).text));
    }
}

bool dump_finish(Dump *dump, uint64_t run_time_us, GError **error) {
    if (trace_writer_events(dump->import->writer) == 0) {
        return error_set(error, "%s holds no allocations in this format",
                         input_name(dump->import->path));
    }
    note_count(dump, dump->unknown_frees,
               "releases of blocks that the file never allocated, left out");
    note_count(dump, dump->missed_frees,
               "frees added where the file allocates an address that is still live");
    note_count(dump, dump->cut, "lines cut short, which leave the trace incomplete");
    return trace_writer_finish(dump->import->writer, run_time_us,
                               dump->cut ? "the imported file is cut short" : NULL, error);
}
