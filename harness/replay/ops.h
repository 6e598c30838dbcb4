// The op list: a trace compiled for one plan, in the form that the replay loop runs.
// It is a temporary file of chunks, each a count of 8-byte words followed by those words.
#pragma once

#include "backends/backend.h"

// Up to this size, writing a block's first and last byte touches each of its pages.
#define SHORT_OP_LIMIT 4096
// Holds the second block while a resize moves one. Trace slots start after it.
#define SCRATCH_SLOT 0

typedef enum {
    // The first three are families: add the Source.
    OP_TAKE = 0,
    OP_GIVE = OP_TAKE + SOURCE_COUNT,
    OP_TEXT = OP_GIVE + SOURCE_COUNT, // the string's bytes and NUL follow
    OP_CALLOC = OP_TEXT + SOURCE_COUNT,
    OP_GROW,   // realloc
    OP_SHRINK, // realloc
    OP_ZERO,
    OP_MOVE,     // copies the slot's block into the scratch slot's, and swaps the two
    OP_KEEP,     // a resize that fits where the block is
    OP_WIDE,     // `size` is one of the kinds above; WideOperands follow, then that kind's own
    OP_RESOURCE, // ResourceOperands follow
    OP_OPEN,
    OP_RECYCLE, // `size` is the Source
    OP_CLOCK,   // the game's time in microseconds follows
    OP_ADOPT,   // inspected lists only, after a block is made: Adoption follows
    OP_RETIRE,  // inspected lists only, before a block is resized or freed
    OP_DROPPED, // inspected lists only: one of the Layout's drops
    OP_FRAME,
    OP_LEVEL,
    // These stop the clock.
    OP_SWITCH, // to thread `slot`; a `size` of 1 ends the present thread
    OP_SPLIT,  // the time from here on is also given apart
    OP_NEXT_CHUNK,
    OP_END,
} OpKind;

typedef struct {
    uint8_t kind;
    uint8_t unit;
    uint16_t size;
    uint32_t slot;
} Op;

typedef struct {
    uint64_t size;
    uint64_t align;
    uint64_t touch_from;
    uint64_t touch_to;
} WideOperands;

typedef struct {
    uint64_t size;
    uint64_t touch_to;
    char name[RESOURCE_NAME_LENGTH];
} ResourceOperands;

// OP_ADOPT's `size` holds these fields in its bits, and the Source in the lowest four.
enum { ADOPT_ZEROED = 1 << 4, ADOPT_RESIZED = 1 << 5, ADOPT_KIND_SHIFT = 6, ADOPT_ALIGN_SHIFT = 8 };
_Static_assert(SOURCE_COUNT <= 16, "a Source must fit in four bits");

// A block's size, with its site in the bits above. A string's or resource's identity follows.
typedef uint64_t Adoption;
enum { ADOPTION_SITE_SHIFT = 41 };

static inline size_t words_for(size_t bytes) {
    return (bytes + sizeof(Op) - 1) / sizeof(Op);
}

// What a worker must know of a list before it runs it.
typedef struct {
    uint32_t slots;
    uint32_t threads;
    uint64_t largest_chunk; // in words
    uint64_t marks;
    uint64_t events;
    uint64_t peak_live_bytes;
    Source busiest;
    uint32_t unit_count;
    UnitSpec units[MAX_UNITS];
} ListShape;
