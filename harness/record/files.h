// Turns the files that a game opens into level marks and resource requests.
#pragma once

#include "record/marks.h"
#include "record/protocol.h"

// Lists of shell patterns, each NULL or ending in NULL. In any letter case, a pattern matches a
// file's name or, if it has a slash, the end of its path from some folder on.
typedef struct {
    char **levels;
    char **resources;
} FilePatterns;

typedef struct {
    const FilePatterns *patterns;
    Marks *marks;
    uint64_t resources;
    const char *likely_levels; // a pattern to suggest, or NULL

    // The last level file, and how far the trace had come when it was last opened.
    uint64_t level_file;
    uint64_t level_events;
    uint64_t level_frames;
} Files;

// Takes a RECORD_OPEN. `where` gives the thread, the time and the site. A file that `is_hidden`
// in the work of an annotated request is no request of its own.
void files_add(Files *files, const Record *opener, const char *path, TraceEntry where,
               bool is_hidden);
// Tells the user of patterns that matched nothing, and of one that might.
void files_advise(const Files *files);
