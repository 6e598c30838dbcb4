// Which processes' traces are kept, and under what names.
#pragma once

#include "record/capture.h"

// Drops the ended captures that do not matter beside the busiest, and sorts the busiest first.
void keep_prune(GPtrArray *captures);
// Saves the first capture as `path` and the others beside it, and names each on standard error.
bool keep_save(GPtrArray *captures, const char *path, GError **error);
