// Turns what a game says through heapduel/annotate.h into events, and applies its scopes and the
// work of its requests to its heap calls.
#pragma once

#include "record/marks.h"
#include "record/protocol.h"
#include "record/sequence.h"

typedef struct Notes Notes;

Notes *notes_new(Sequence *sequence, Marks *marks);
void notes_free(Notes *notes);

// `where` gives the thread, the time and the site.
void notes_add(Notes *notes, const Record *opener, const void *payload, TraceEntry where);
// Puts a request in its thread's scope. False if it is part of an annotated request's work.
bool notes_place(Notes *notes, TraceEntry *entry);
// The same for a heap call, whose block then stays left out.
bool notes_admit(Notes *notes, TraceEntry *entry);
