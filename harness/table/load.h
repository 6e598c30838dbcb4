// Loads sheets as a game would: a table holds its rows, a row its cells, and each cell a string.
#pragma once

#include "trace/sheet.h"
#include "trace/writer.h"

// Cells are counted, and given a subsystem, by their length in bytes.
typedef struct {
    const char *name;
    size_t longest;
} LengthClass;

enum { LENGTH_CLASSES = 6 };
extern const LengthClass length_classes[LENGTH_CLASSES]; // the first is the empty cells

typedef struct {
    uint64_t cells;
    uint64_t bytes;
    uint64_t distinct_strings; // the empty one left out
    uint64_t distinct_bytes;
} CellCounts;

typedef struct {
    uint64_t rows;
    CellCounts all;
    CellCounts by_length[LENGTH_CLASSES];
} TableCounts;

// `paths` is NULL-terminated. If `writer` is not NULL, it gets the load as a finished trace, in
// which the tables stay loaded. Without one, memory follows the distinct strings alone.
bool table_load(char **paths, SheetOptions options, TraceWriter *writer, TableCounts *counts,
                GError **error);
