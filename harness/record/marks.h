// Writes frame and level marks. Of each kind, only those from the surest source count.
#pragma once

#include "record/sequence.h"

// From the least sure.
typedef enum { MARK_FILE_WRITTEN, MARK_DETECTED, MARK_ANNOTATED } MarkSource;

typedef struct {
    MarkSource source;
    uint64_t written;
    uint64_t superseded; // the first so many, which came before a surer source was heard
} MarkCount;

typedef struct {
    Sequence *sequence;
    MarkCount frames;
    MarkCount levels;
} Marks;

void marks_add_frame(Marks *marks, MarkSource source, uint64_t time_us);
void marks_add_level(Marks *marks, MarkSource source, const char *name, uint64_t time_us);
