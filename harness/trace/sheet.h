// Reads a sheet saved as text, row by row, by Excel's rules: a cell that starts with a quote runs
// to the closing one, with doubled quotes inside; any other quote is text, and so is what follows a
// closing quote. Lines may end in LF, CRLF or CR, rows may be ragged, and rows whose cells are all
// empty are skipped. Memory follows the longest row.
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#define SHEET_MAX_ROW_BYTES (16 << 20) // and so of a cell
#define SHEET_MAX_COLUMNS (1 << 20)

// The values of --encoding and --delimiter, as typed. Either may be NULL.
typedef struct {
    // Any name that ICU knows; UTF-8 by default. A file's byte-order mark overrules it.
    const char *encoding;
    // One ASCII character, or tab, comma, semicolon, pipe or space. By default, what a first line
    // "sep=X" says, or else the one of tab, semicolon and comma that fits the first rows best.
    const char *delimiter;
} SheetOptions;

// The entries for a command's option table.
// clang-format off
#define SHEET_OPTION_ENTRIES(options)                                                              \
    {"encoding", 0, 0, G_OPTION_ARG_FILENAME, &(options).encoding,                                 \
     "The text's encoding, such as gbk, shift-jis or windows-1252 (default: UTF-8, or what its "   \
     "byte-order mark says)", "E"},                                                                \
    {"delimiter", 0, 0, G_OPTION_ARG_FILENAME, &(options).delimiter,                               \
     "What parts the cells: tab, comma, semicolon or a character (default: detected)", "D"}
// clang-format on

// Valid UTF-8 that holds no NUL, and is not ended by one.
typedef struct {
    const char *text;
    size_t size;
} Cell;

typedef struct {
    const Cell *cells;
    size_t count;
    uint64_t line;       // where the row starts, counted from 1
    bool unclosed_quote; // a cell starts with a quote that nothing closes, which was taken as text
} SheetRow;

typedef struct Sheet Sheet;

// "-" is standard input.
Sheet *sheet_open(const char *path, SheetOptions options, GError **error);
void sheet_close(Sheet *sheet);

// The next row, valid until the next call. NULL is the end, or a failure if `error` is set.
const SheetRow *sheet_next(Sheet *sheet, GError **error);

char sheet_delimiter(const Sheet *sheet);
// How much of the file has been read, from 0 to 1; 0 for a pipe.
double sheet_share_read(const Sheet *sheet);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sheet, sheet_close)
