// Reads a trace file as a stream. Memory follows the live blocks and the catalog, not the length.
// A damaged file gives an error. A cut one gives what is whole, and its header says so.
#pragma once

#include "trace/catalog.h"
#include "trace/header.h"

#include <glib.h>

typedef struct TraceReader TraceReader;

// The header and the catalog are whole from here on.
TraceReader *trace_reader_open(const char *path, GError **error);
void trace_reader_close(TraceReader *reader);

const TraceHeader *trace_reader_header(const TraceReader *reader);
const Catalog *trace_reader_catalog(const TraceReader *reader);
// Identifies the trace's contents.
uint64_t trace_reader_hash(const TraceReader *reader);
// Events and marks in the file, for progress.
uint64_t trace_reader_length(const TraceReader *reader);

// Decodes up to `capacity` events and returns how many. 0 is the end, or a failure if `error` is
// set. Events are valid whatever the file holds: numbers lie within the catalog and the limits,
// and each free and realloc is of a live block.
size_t trace_reader_read(TraceReader *reader, Event *events, size_t capacity, GError **error);
// The same, into a pack (trace/format/pack.h) whose earlier contents are dropped.
struct EventPack;
size_t trace_reader_read_pack(TraceReader *reader, struct EventPack *pack, size_t capacity,
                              GError **error);
void trace_reader_rewind(TraceReader *reader);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TraceReader, trace_reader_close)
