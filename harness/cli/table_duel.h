// What `heapduel table` shows when it is asked for no file.
#pragma once

#include "table/load.h"

// Duels the ways to keep the loaded sheets, then private against shared strings at each length.
// `name` is what to call the trace at `path`. Returns the exit status.
int table_duel(const char *path, const char *name, const TableCounts *counts, GError **error);
