// The one event model. Every stage after the trace file sees only this.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// Limits, far above what games bring. Input past one is refused.
#define TRACE_MAX_BLOCK_SIZE (UINT64_C(1) << 40)
#define TRACE_MAX_STRING_SIZE (UINT64_C(1) << 24)
#define TRACE_MAX_ALIGN (UINT64_C(1) << 30)
#define TRACE_MAX_LIVE_BLOCKS (UINT32_C(1) << 27)
#define TRACE_MAX_KEYS (UINT32_C(1) << 27) // of strings, and of resources
#define TRACE_MAX_THREADS (UINT32_C(1) << 20)

// `touched` of a block whose use is unknown; replay then writes to every page.
#define TOUCHED_UNKNOWN UINT64_MAX

typedef enum {
    EVENT_ALLOC,
    EVENT_STRING,   // a shared string; its size leaves out the NUL
    EVENT_RESOURCE, // a request for a resource, held until its free
    EVENT_REALLOC,  // only of a block made by EVENT_ALLOC
    EVENT_FREE,     // also releases a string or a resource
    EVENT_FRAME,    // ends a frame
    EVENT_LEVEL,    // starts a level
} EventOp;

typedef enum { LIFETIME_UNDECLARED, LIFETIME_GLOBAL, LIFETIME_LEVEL, LIFETIME_TEMP } Lifetime;

// An event as it is read. A block keeps its slot, site and kind from its request to its free.
typedef struct {
    uint64_t size;      // bytes asked for; for a free, the block's last size
    uint64_t old_size;  // realloc: the size before
    uint64_t touched;   // request or realloc: bytes that the game used, or TOUCHED_UNKNOWN
    uint64_t time_us;   // coarse, never decreasing; 0 throughout where the trace has no clock
    uint32_t slot;      // below the most blocks ever live at once, and used again once freed
    uint32_t site;      // the catalog site that requested the block
    uint32_t call_site; // realloc: the site of this call
    uint32_t key;       // string, resource: identity, counted from 0 in order of first appearance
                        // (strings and resources apart); level: the catalog name of the level
    uint32_t thread;    // counted from 0 in order of first appearance; a mark has the last one's
    uint8_t op;         // EventOp
    uint8_t kind;       // the EventOp that requested the block: alloc, string or resource
    uint8_t align_log2; // 0 where the request named no alignment, and from a realloc on
    bool zeroed;
} Event;

static inline bool event_is_request(const Event *event) {
    return event->op <= EVENT_RESOURCE;
}

static inline bool event_is_mark(const Event *event) {
    return event->op >= EVENT_FRAME;
}
