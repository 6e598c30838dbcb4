// A column is a run of variable-length numbers (7 bits a byte, the low ones first) and texts.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { COLUMN_MAX_NUMBER_BYTES = 10 };

// All zero is an empty one.
typedef struct {
    uint8_t *bytes;
    size_t size;
    size_t capacity;
} Column;

// Reading past the end gives zeros and sets `broken`, so a caller can check once, afterwards.
typedef struct {
    const uint8_t *at;
    const uint8_t *end;
    bool broken;
} Cursor;

void column_reserve(Column *column, size_t more);
void column_put_text(Column *column, const char *text);
void columns_release(Column *columns, size_t count);

static inline void column_put(Column *column, uint64_t number) {
    if (column->capacity - column->size < COLUMN_MAX_NUMBER_BYTES) {
        column_reserve(column, COLUMN_MAX_NUMBER_BYTES);
    }
    uint8_t *at = column->bytes + column->size;
    for (; number >= 0x80; number >>= 7) {
        *at++ = (uint8_t)(number | 0x80);
    }
    *at++ = (uint8_t)number;
    column->size = (size_t)(at - column->bytes);
}

static inline bool cursor_more(const Cursor *cursor) {
    return cursor->at < cursor->end && !cursor->broken;
}

static inline uint64_t cursor_take(Cursor *cursor) {
    const uint8_t *at = cursor->at;
    uint64_t number = 0;
    for (unsigned shift = 0; at < cursor->end && shift < 64; shift += 7) {
        uint8_t byte = *at++;
        number |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80) {
            cursor->at = at;
            return number;
        }
    }
    cursor->broken = true;
    return 0;
}

// Breaks the cursor, and gives 0, unless the number is below `limit`.
static inline uint32_t cursor_take_below(Cursor *cursor, uint32_t limit) {
    uint64_t number = cursor_take(cursor);
    cursor->broken |= number >= limit;
    return number < limit ? (uint32_t)number : 0;
}

const char *cursor_take_text(Cursor *cursor);
// Whether every cursor was read to its end, and no further.
bool cursors_spent(const Cursor *cursors, size_t count);

// A difference of either sign as a number that is small when the difference is.
static inline uint64_t zigzag(uint64_t difference) {
    return difference << 1 ^ (0 - (difference >> 63));
}

static inline uint64_t unzigzag(uint64_t number) {
    return number >> 1 ^ (0 - (number & 1));
}
