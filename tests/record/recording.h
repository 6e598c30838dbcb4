// Records the programs in subjects/ and reads their traces.
#pragma once

#include "support/cli.h"
#include "trace/reader.h"

// The start of a command line that writes t.hdt. $SUBJECTS, which is also in PATH, holds the
// subjects, and `await FILE` waits until the file is there.
#define RECORD "heapduel record -o t.hdt "

#define RECORD_TEST(test) cmocka_unit_test_setup_teardown(test, recording_enter, recording_leave)
int recording_enter(void **state);
int recording_leave(void **state);

typedef struct {
    const TraceHeader *header;
    const Catalog *catalog;
    const Event *events;
    size_t count;
} Recording;

// Reads the one file that matches the pattern. It stays valid until the test ends.
Recording recording_read(const char *pattern);
size_t recording_count(Recording recording, EventOp op, uint64_t size);
// The only such event.
const Event *recording_find(Recording recording, EventOp op, uint64_t size);
// Events with sizes in the range, as in "a16 r32 f32 c8 a64@16": alloc, realloc, free, calloc.
const char *recording_text(Recording recording, uint64_t least, uint64_t most);
// As in "module:inlined<function module:caller", the innermost first; "?" is unnamed.
const char *recording_stack(Recording recording, const Event *event);
// The innermost location of the event's stack.
Location recording_location(Recording recording, const Event *event);
