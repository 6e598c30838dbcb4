// Which character parts a sheet's cells.
#pragma once

#include <glib.h>
#include <stdbool.h>

// Reads the value of --delimiter.
bool delimiter_parse(const char *typed, char *delimiter, GError **error);
// The length of a line such as "sep=;" that starts the text, without its line end; or 0.
size_t delimiter_declared(const char *text, size_t size, char *delimiter);
// Judges by the start of the text.
char delimiter_detect(const char *text, size_t size);
