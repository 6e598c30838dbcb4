// Event chunks: what their writer and their decoder agree on.
//
// Each request and realloc takes the next serial number, by which a later event names the block.
// A shape is what repeats from call to call: op, site, size, alignment and zeroing.
#pragma once

#include "trace/format/column.h"

enum {
    CHUNK_MAX_EVENTS = 1 << 17,
    // Past this many, both sides forget all shapes at the start of the next chunk.
    MAX_KEPT_SHAPES = 1 << 19,
};

enum {
    EVENTS_TOKENS,      // one an event
    EVENTS_REFERENCES,  // one a free or realloc
    EVENTS_SHAPE_SITES, // for each new shape: its flags, and its site as a step from the last
    EVENTS_SHAPE_SIZES,
    EVENTS_KEYS,    // a level's name; a key's number plus 1, or 0 for a new key
    EVENTS_CHANGES, // pairs: (events since the last change) * 2 + Change, then its value
    EVENTS_TOUCHES, // pairs: a serial number as a step from the last, then bytes
    EVENTS_COLUMNS,
};

enum { TOKEN_FREE, TOKEN_NEW_SHAPE, TOKEN_FRAME, TOKEN_LEVEL, TOKEN_FIRST_SHAPE };

// The value is the thread's number, or the microseconds that have passed.
typedef enum { CHANGE_THREAD, CHANGE_TIME } Change;

// A shape's flags: the op in the low bits.
enum { SHAPE_OP_MASK = 3, SHAPE_ZEROED = 4, SHAPE_ALIGN_SHIFT = 3, SHAPE_FLAG_BITS = 8 };

// Young blocks are named by their age. Old ones tend to die in runs, and so are named by their
// distance from the last old one.
typedef struct {
    uint64_t next_serial;
    uint64_t last_old;
} Serials;

enum { YOUNG_AGES = 64 };

static inline uint64_t reference_encode(Serials *serials, uint64_t serial) {
    uint64_t age = serials->next_serial - 1 - serial;
    if (age < YOUNG_AGES) {
        return age;
    }
    uint64_t step = zigzag(serial - serials->last_old);
    serials->last_old = serial;
    return YOUNG_AGES + (step < age ? step << 1 : age << 1 | 1);
}

static inline uint64_t reference_decode(Serials *serials, uint64_t reference) {
    if (reference < YOUNG_AGES) {
        return serials->next_serial - 1 - reference;
    }
    uint64_t distance = (reference - YOUNG_AGES) >> 1;
    serials->last_old = reference & 1 ? serials->next_serial - 1 - distance
                                      : serials->last_old + unzigzag(distance);
    return serials->last_old;
}
