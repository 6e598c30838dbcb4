// A table for the terminal, with each column as wide as its widest cell.
#pragma once

#include <glib.h>
#include <stdio.h>

typedef struct Columns Columns;

// `titles` is NULL-terminated. A title that starts with '>' aligns its column to the right.
Columns *columns_new(const char *const *titles);
// Fills the next cell, row by row. Control characters in it become spaces.
void columns_add(Columns *columns, const char *format, ...) G_GNUC_PRINTF(2, 3);
// Ends the row early, with text that runs across its remaining columns.
void columns_add_rest(Columns *columns, const char *text);
// Prints the table and frees it. Titles are bold on a terminal, unless NO_COLOR is set.
void columns_print(Columns *columns, FILE *stream);
