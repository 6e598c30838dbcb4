// Decodes a trace on a second thread while the first works on its events.
#pragma once

#include "trace/reader.h"

typedef struct ReadAhead ReadAhead;

// Starts at the trace's first event. Nobody else may read events until it is freed.
ReadAhead *read_ahead_new(TraceReader *reader, GError **error);
void read_ahead_free(ReadAhead *ahead);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(ReadAhead, read_ahead_free)

// The next events, which the caller may change and use until its next call. 0 is the end, or a
// failure if `error` is set; it must not be called after that.
size_t read_ahead_next(ReadAhead *ahead, Event **events, GError **error);
