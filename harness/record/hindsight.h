// What is learnt of events after they are written: that a block held a string, or that a mark came
// from the lesser source. The trace is then written a second time.
#pragma once

#include "record/marks.h"

typedef struct Hindsight Hindsight;

Hindsight *hindsight_new(void);
void hindsight_free(Hindsight *hindsight);

// After each heap call that may be a string: `events` is trace_writer_events with it, or 0 if the
// call was left out.
void hindsight_note_block(Hindsight *hindsight, uint64_t address, uint64_t events);
void hindsight_note_text(Hindsight *hindsight, uint64_t address, uint64_t identity);

bool hindsight_changes_trace(const Hindsight *hindsight, const Marks *marks);
// Copies the finished trace at `draft` to `revised`, with the changes. `path` is for messages.
bool hindsight_rewrite(Hindsight *hindsight, const Marks *marks, int draft, int revised,
                       const char *path, GError **error);
