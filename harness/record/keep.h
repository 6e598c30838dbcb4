// Which processes' traces are kept, and under what names.
#pragma once

#include "record/capture.h"

// Where traces go. Which process is the busiest is known only at the end, so a device or pipe gets
// its trace by way of a temporary file, and gets no others.
typedef struct {
    char *path;
    Output *device;
} Destination;

// Fails now if the path cannot be written.
Destination *destination_open(const char *path, GError **error);
void destination_close(Destination *destination);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Destination, destination_close)

// Drops the ended captures that do not matter beside the busiest, and sorts the busiest first.
void keep_prune(GPtrArray *captures);
// Saves the first capture at the destination and the others beside it, and names each on standard
// error.
bool keep_save(GPtrArray *captures, const Destination *destination, GError **error);
