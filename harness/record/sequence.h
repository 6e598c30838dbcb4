// Writes a process's heap calls in an order in which no address is live twice.
//
// A realloc gives up one address and takes another somewhere inside the call, while other threads
// go on. It is therefore held back until the call's last position, or until its old address is
// handed out again. By then the free of its new address has been seen.
#pragma once

#include "trace/writer.h"

typedef struct {
    TraceWriter *writer;
    GArray *held;
    uint64_t unseen_frees; // blocks whose address was handed out again without a free
    uint64_t refused;      // requests past the trace's limits
    bool write_failed;
} Sequence;

Sequence sequence_new(TraceWriter *writer);
void sequence_clear(Sequence *sequence);

// A realloc of an unknown block becomes an alloc, and a free of one is dropped.
void sequence_add(Sequence *sequence, const TraceEntry *entry);
// Holds back a realloc whose call had returned by position `due`.
void sequence_hold(Sequence *sequence, const TraceEntry *entry, uint64_t due);
// Writes the reallocs that are due at a position.
void sequence_release(Sequence *sequence, uint64_t position);
