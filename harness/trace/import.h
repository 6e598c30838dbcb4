// Turns text traces and other tools' traces into events.
#pragma once

#include "trace/sheet.h"
#include "trace/writer.h"

typedef struct {
    const char *path;   // "-" is standard input
    SheetOptions sheet; // for a text trace
    TraceWriter *writer;
    GPtrArray *notes; // gets strings that the user should read, to be freed with g_free
} Import;

// Each reads the whole file and finishes the trace. After a failure the trace is of no use.
bool import_text(const Import *import, GError **error);
bool import_android(const Import *import, GError **error);
bool import_heaptrack(const Import *import, GError **error);
