// Builds the programs in subjects/ in the scratch folder, and describes their traces.
#pragma once

#include "record/recording.h"

// Runs a compiler with strict warnings on a file in subjects/.
void build_game(const char *compiler, const char *source, const char *arguments);

// Marks, strings, resources and the blocks with sizes in the range, as in
// "[town] a16@8<world:level> r32 s6#0 R500#0 f32 |": a level, an alloc with its alignment,
// subsystem and lifetime, a realloc, a string and a resource with their keys, a free and a frame.
void assert_story(const char *path, uint64_t least, uint64_t most, const char *expected);
