// Random traces with known contents, and checks on trace files.
#pragma once

#include "support/cli.h"
#include "trace/reader.h"
#include "trace/writer.h"

// A writer on a new file; finish_trace ends and frees it.
TraceWriter *start_trace(const char *path);
void finish_trace(TraceWriter *writer, uint64_t run_time_us, const char *incomplete);

// Writes `length` events of every kind, and returns the Events that a reader must give. In those,
// `slot` counts the blocks in order of their requests.
GArray *write_random_trace(const char *path, uint32_t seed, size_t length, const char *incomplete);

TraceReader *open_trace(const char *path);
// The Events from here to the end, or NULL on an error.
GArray *read_events(TraceReader *reader, GError **error);
// Fails the test unless both files hold the same events, stacks, symbols, run time and ending.
// The second one's last event bears the run time.
void assert_same_after_export(const char *path, const char *other_path);

// The given columns (as for cut) of a trace's exported rows, on one line.
const char *rows_of(const char *trace, const char *columns);
// Checks that the import fails with `part` in its message, and changes no file.
void assert_import_fails(const char *arguments, const char *part);
