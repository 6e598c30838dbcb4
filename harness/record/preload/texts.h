// Finds the blocks that hold one text and nothing else, when they end or the recording does, and
// sends a hash of each. Only while Recorder.finds_strings.
#pragma once

#include "record/preload/recorder.h"

void texts_reset(void);
void texts_watch(const void *block, size_t size);
// Stops watching a block; reports it unless it `lives_on` under realloc.
void texts_take(const void *block, bool lives_on);
void texts_report_all(void);
