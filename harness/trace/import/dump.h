// What the importers of other tools' dumps share: one event a line, in a file that may be
// compressed or zipped, from a tool that may have missed calls.
#pragma once

#include "trace/import.h"

#define DUMP_MAX_LINE_BYTES (1 << 20)

typedef struct Dump Dump;

// Takes a line without its line end. False means that `error` is set.
typedef bool DumpLineReader(Dump *dump, Cell line, void *context, GError **error);

Dump *dump_open(const Import *import, GError **error);
// Hands over each line that is not blank. A last line without a line end may have lost digits, so
// it is handed over only where `trust_last_line`; if it is not, or is refused, the trace ends there
// as an incomplete one.
bool dump_read(Dump *dump, DumpLineReader *reader, void *context, bool trust_last_line,
               GError **error);
// Finishes the trace, with notes on the calls that did not add up.
bool dump_finish(Dump *dump, uint64_t run_time_us, GError **error);
void dump_close(Dump *dump);

// Takes the next blank-separated word off the front of a line.
static inline Cell dump_take_word(Cell *line) {
    const char *at = line->text;
    const char *end = at + line->size;
    while (at < end && (*at == ' ' || *at == '\t')) {
        at++;
    }
    const char *start = at;
    while (at < end && *at != ' ' && *at != '\t') {
        at++;
    }
    *line = (Cell){at, (size_t)(end - at)};
    return (Cell){start, (size_t)(at - start)};
}

// Adds an alloc, realloc or free with addresses for ids, counted as the C library means them: null
// pointers and failed calls are no events, and realloc may allocate or free.
bool dump_add(Dump *dump, TraceEntry entry, GError **error);
// Reports the present line, and returns false.
bool dump_refuse(const Dump *dump, const char *problem, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Dump, dump_close)
