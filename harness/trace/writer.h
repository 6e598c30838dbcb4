// Writes a trace file as a stream. Memory follows the live blocks and the catalog, not the length.
#pragma once

#include "trace/catalog.h"
#include "trace/header.h"

#include <glib.h>

typedef struct TraceWriter TraceWriter;

// An event as its source knows it. Fields that do not apply are ignored.
typedef struct {
    EventOp op;
    uint64_t id;     // any number, such as an address; may be used again once freed
    uint64_t new_id; // realloc: the block's id from here on, often the same
    uint64_t size;
    uint64_t align;   // 0, or a power of two
    uint64_t touched; // or TOUCHED_UNKNOWN
    uint64_t thread;  // any number
    uint64_t time_us; // a time earlier than the one before counts as that one
    uint64_t key;     // string, resource: any identity, such as a hash; level: a catalog name
    uint32_t site;    // request or realloc
    bool zeroed;
    bool lasting; // request: it will never be resized or freed, so it needs no id and no memory
} TraceEntry;

// An event that was read, to be written again under the same catalog. Its slot is its id.
static inline TraceEntry trace_entry_of(const Event *event) {
    return (TraceEntry){
        .op = (EventOp)event->op,
        .id = event->slot,
        .new_id = event->slot,
        .size = event->size,
        .align = event->align_log2 != 0 ? UINT64_C(1) << event->align_log2 : 0,
        .touched = event->touched,
        .thread = event->thread,
        .time_us = event->time_us,
        .key = event->key,
        .site = event->op == EVENT_REALLOC ? event->call_site : event->site,
        .zeroed = event->zeroed,
    };
}

typedef enum {
    TRACE_ADDED,
    // These four leave the trace as it was, and the writer can go on.
    TRACE_UNKNOWN_ID,      // a free or realloc of an id that is not live
    TRACE_ID_LIVE,         // a request, or a realloc's new id, that is live already
    TRACE_NOT_REALLOCABLE, // a realloc of a string or resource
    TRACE_PAST_LIMIT,      // see event.h
    TRACE_WRITE_FAILED,    // for good; trace_writer_finish gives the cause
} TraceStatus;

#define TRACE_LIMITS_MESSAGE                                                                       \
    "a limit is passed: 1 TiB a block, an alignment of 2^30, 2^27 live blocks, 2^27 keys or 2^20 " \
    "threads"

// Writes to `descriptor`, which stays the caller's; `path` is for messages.
TraceWriter *trace_writer_new(int descriptor, const char *path, TraceOrigin origin,
                              const char *program);
void trace_writer_free(TraceWriter *writer);

Catalog *trace_writer_catalog(TraceWriter *writer);

// As in TraceHeader. Call it at most once.
void trace_writer_set_strings_inferred(TraceWriter *writer);

TraceStatus trace_writer_add(TraceWriter *writer, const TraceEntry *entry);

// Optional: names the id of an entry that is some 16 entries off, so that its look-up, which is
// most of the writer's time when many blocks are live, finds the memory in the cache.
void trace_writer_expect(const TraceWriter *writer, uint64_t id);

// Says how much of a live block the game has used, which a recorder learns only at the block's
// end. Readers get it on the request or realloc that gave the block its present size.
TraceStatus trace_writer_set_touched(TraceWriter *writer, uint64_t id, uint64_t bytes);

// Events added so far, marks not counted.
uint64_t trace_writer_events(const TraceWriter *writer);

// Ends the file. `incomplete` is as in TraceHeader. After a failed write, the file up to there
// still reads as an incomplete trace.
bool trace_writer_finish(TraceWriter *writer, uint64_t run_time_us, const char *incomplete,
                         GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TraceWriter, trace_writer_free)
