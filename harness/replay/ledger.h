// Follows a trace under a routing: which source serves each block, when a region can be given back,
// and which blocks outlive their mark. It never looks ahead.
#pragma once

#include "replay/routing.h"

typedef struct {
    uint8_t source;
    uint8_t unit;
} Place;

typedef struct {
    uint64_t requests; // resizes included
    uint64_t bytes;
    uint64_t by_source[SOURCE_COUNT];
    uint64_t served_requests;
    uint64_t served_bytes;
    uint64_t unsafe_requests; // withheld from a strategy because of threads
    uint64_t resources;       // those that were not offered to a cache
    uint64_t resource_bytes;
    uint64_t escapes;
    uint64_t largest_align; // among the requests served
} LedgerTotals;

typedef struct Ledger Ledger;

Ledger *ledger_new(const Routing *routing, uint32_t slots);
void ledger_free(Ledger *ledger);

// Each takes the event of its kind. A resize tells whether the block stays where it is without
// asking its source again.
Place ledger_request(Ledger *ledger, const Event *event);
Place ledger_resize(Ledger *ledger, const Event *event, Place *before, bool *stays);
Place ledger_release(Ledger *ledger, const Event *event);
// Lists the regions that can be given back at this mark, and returns how many.
size_t ledger_mark(Ledger *ledger, EventOp mark, Place recycled[MAX_UNITS * SOURCE_COUNT]);

// The least memory that any replay must hold at this point.
uint64_t ledger_held_bytes(const Ledger *ledger);
LedgerTotals ledger_totals(const Ledger *ledger);
