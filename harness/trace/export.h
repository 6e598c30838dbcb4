// Writes a trace in the text form, which import_text reads back.
#pragma once

#include "trace/reader.h"

#include <stdio.h>

// `name` is the stream's, for messages.
bool export_text(TraceReader *reader, FILE *stream, const char *name, GError **error);
