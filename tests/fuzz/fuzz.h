// What the fuzz targets share. A broken promise aborts.
#pragma once

#include "trace/import.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

// A file in memory, and a path that opens it.
typedef struct {
    int descriptor;
    char path[32];
} MemoryFile;

MemoryFile memory_file(const void *bytes, size_t size);

// Reads a trace to its end and checks each event against the reader's contract. If it is whole, its
// text form must import. False if the reader refuses the file.
bool check_trace(const char *path);

// Imports the bytes: either there is an error message, or the trace is good.
void check_import(bool (*importer)(const Import *, GError **), const uint8_t *data, size_t size);
