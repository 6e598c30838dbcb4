// The values in a text trace's cells, as programs write them and as people type them.
#pragma once

#include "trace/sheet.h"

static inline bool is_blank(char character) {
    return character == ' ' || (character >= '\t' && character <= '\r');
}

static inline Cell cell_trim(Cell cell) {
    while (cell.size > 0 && is_blank(cell.text[cell.size - 1])) {
        cell.size--;
    }
    while (cell.size > 0 && is_blank(cell.text[0])) {
        cell = (Cell){cell.text + 1, cell.size - 1};
    }
    return cell;
}

// The cell's place among `words` (lower case, NULL-terminated) in any letter case, or -1.
int cell_word(Cell cell, const char *const *words);

// Digits alone, in base 10 or 16. False if there are none, or the value has over 64 bits.
bool cell_digits(Cell cell, unsigned base, uint64_t *value);
// Decimal, or hexadecimal behind 0x.
bool cell_number(Cell cell, uint64_t *value);
// A number as a spreadsheet or a data frame writes it, such as "1,024", "64.0" or "1e+06". False
// where it may have been rounded, or its marks can be read in two ways. A fraction is cut off if
// `fractions` allows one.
bool cell_formatted_number(Cell cell, char delimiter, bool fractions, uint64_t *value);

enum { CELL_MAX_DIGITS = 20 };

// Writes a number in decimal, and returns its end.
static inline char *cell_write_number(char *at, uint64_t number) {
    char *end = at + 1;
    for (uint64_t power = 10; end < at + CELL_MAX_DIGITS && number >= power; power *= 10) {
        end++;
    }
    for (char *digit = end; digit > at; number /= 10) {
        *--digit = (char)('0' + number % 10);
    }
    return end;
}

// Appends a name as one cell. An apostrophe goes before a start that a spreadsheet would take for a
// formula, and beside blanks at either end, which would be trimmed.
void cell_write_name(GString *out, const char *name);
// Takes off those apostrophes.
Cell cell_read_name(Cell cell);
