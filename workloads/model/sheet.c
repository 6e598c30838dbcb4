#include "sheet.h"

#include "memory.h"

#include <math.h>
#include <string.h>

// A column of a real sheet with about REAL_ROWS rows.
typedef struct {
    uint16_t filled;   // cells that are not empty
    uint16_t distinct; // 0 if no two cells are equal
    uint8_t length;    // the mean
    uint8_t base;      // of its characters: digits alone, or letters too
} Column;

enum { REAL_ROWS = 560, COLUMN_COUNT = 70, LONGEST_CELL = 63, NUMBER = 10, WORD = 36 };

// The 18 columns of named_items.csv, then the 52 of rm_fam_prop.csv, whose last 32 are empty.
static const Column columns[COLUMN_COUNT] = {
    {560, 0, 3, NUMBER},  {560, 0, 19, WORD},   {560, 200, 14, WORD},  {560, 29, 3, NUMBER},
    {512, 24, 8, NUMBER}, {511, 17, 8, NUMBER}, {173, 15, 10, NUMBER}, {491, 9, 8, NUMBER},
    {299, 23, 8, NUMBER}, {299, 20, 8, NUMBER}, {262, 25, 8, NUMBER},  {262, 21, 8, NUMBER},
    {262, 18, 8, NUMBER}, {262, 20, 8, NUMBER}, {215, 9, 1, NUMBER},   {345, 31, 3, NUMBER},
    {236, 25, 2, NUMBER}, {111, 7, 8, WORD},    {560, 0, 12, WORD},    {560, 45, 8, WORD},
    {318, 13, 2, WORD},   {9, 2, 6, WORD},      {560, 4, 1, NUMBER},   {560, 6, 1, WORD},
    {560, 74, 13, WORD},  {241, 66, 10, WORD},  {9, 0, 8, WORD},       {1, 0, 13, WORD},
    {316, 11, 1, NUMBER}, {316, 11, 1, NUMBER}, {316, 12, 1, NUMBER},  {316, 23, 1, NUMBER},
    {316, 21, 1, NUMBER}, {316, 24, 1, NUMBER}, {317, 9, 1, NUMBER},   {35, 14, 2, NUMBER},
    {5, 2, 3, WORD},      {5, 0, 40, WORD}};

// Spells `value`, padded to the column's length with a character of the column's own.
static size_t spell(char *text, size_t column, uint32_t value) {
    static const char characters[] = "0123456789abcdefghijklmnopqrstuvwxyz";
    uint32_t base = columns[column].base;
    size_t length = 0;
    do {
        text[length++] = characters[value % base];
        value /= base;
    } while (value != 0);
    if (length < columns[column].length) {
        text[length++] = base == NUMBER ? '.' : '_';
    }
    while (length < columns[column].length) {
        text[length++] = characters[column % base];
    }
    return length;
}

static const char **load_row(Game *game, uint32_t row, double variety) {
    const char **cells = memory_alloc(TABLES, COLUMN_COUNT * sizeof *cells);
    for (size_t i = 0; i < COLUMN_COUNT; i++) {
        char text[LONGEST_CELL + 1];
        size_t length = 0;
        if (game_roll(game, REAL_ROWS) < columns[i].filled) {
            uint32_t choices = (uint32_t)(columns[i].distinct * variety);
            length = spell(text, i, choices == 0 ? row : game_roll(game, choices));
        }
        text[length] = '\0';
        cells[i] = memory_string(TABLES, text, length);
    }
    return cells;
}

Sheet sheet_load(Game *game, uint32_t row_count) {
    // A longer sheet has more distinct values: by the square root, as a text's vocabulary does.
    double variety = sqrt(fmax(1, (double)row_count / REAL_ROWS));
    Sheet sheet = {memory_alloc(TABLES, row_count * sizeof *sheet.rows), row_count};
    for (uint32_t row = 0; row < row_count; row++) {
        sheet.rows[row] = load_row(game, row, variety);
    }
    return sheet;
}

void sheet_read(Game *game, const Sheet *sheet) {
    for (uint32_t row = 0; row < sheet->row_count; row++) {
        for (size_t i = 0; i < COLUMN_COUNT; i++) {
            uint64_t value = 0;
            for (const char *next = sheet->rows[row][i]; *next != '\0'; next++) {
                value = value * 31 + (unsigned char)*next;
            }
            game_note(game, value);
        }
    }
}

void sheet_unload(Sheet *sheet) {
    for (uint32_t row = 0; row < sheet->row_count; row++) {
        const char **cells = sheet->rows[row];
        for (size_t i = 0; i < COLUMN_COUNT; i++) {
            memory_release_string(TABLES, cells[i], strlen(cells[i]));
        }
        memory_free(TABLES, cells, COLUMN_COUNT * sizeof *cells);
    }
    memory_free(TABLES, sheet->rows, sheet->row_count * sizeof *sheet->rows);
}
