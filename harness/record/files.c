#include "record/files.h"

#include "support/error.h"

#include <fnmatch.h>
#include <string.h>

// A game that looks into a file and then opens it to load it makes fewer heap calls in between.
enum { AT_ONCE_EVENTS = 100 };

// Neither an address nor the id of an annotated request.
#define FILE_ID UINT64_MAX

// Only ever suggested: menus open level files too, and other programs' files end the same way.
static const char *const usual_levels[] = {"*.bsp", "*.ldtkl", "*.level", "*.lvl", "*.map",
                                           "*.stl", "*.tmj",   "*.tmx",   NULL};

static bool matches(const char *pattern, const char *path) {
    pattern += g_str_has_prefix(pattern, "./") ? strlen("./") : 0;
    bool has_folder = strchr(pattern, '/') != NULL;
    for (const char *slash = NULL;; path = slash + 1) {
        slash = strchr(path, '/');
        if ((has_folder || slash == NULL) && fnmatch(pattern, path, FNM_CASEFOLD) == 0) {
            return true;
        }
        if (slash == NULL) {
            return false;
        }
    }
}

static const char *first_match(const char *const *patterns, const char *path) {
    while (patterns != NULL && *patterns != NULL && !matches(*patterns, path)) {
        patterns++;
    }
    return patterns != NULL ? *patterns : NULL;
}

static void add_level(Files *files, const Record *opener, const char *path, uint64_t time_us) {
    Marks *marks = files->marks;
    MarkSource source = opener->extra == OPENED_TO_WRITE ? MARK_FILE_WRITTEN : MARK_DETECTED;
    if (source < marks->levels.source) {
        return;
    }
    uint64_t events = trace_writer_events(marks->sequence->writer);
    bool is_again = source == marks->levels.source && opener->address == files->level_file &&
                    marks->frames.written == files->level_frames &&
                    events - files->level_events < AT_ONCE_EVENTS;
    if (!is_again) {
        g_autofree char *name = g_path_get_basename(path);
        marks_add_level(marks, source, name, time_us);
    }
    files->level_file = opener->address;
    files->level_events = events;
    files->level_frames = marks->frames.written;
}

// What the game makes of the file is in the trace already, so the request ends before any of that.
static void add_resource(Files *files, const Record *opener, TraceEntry entry) {
    entry.op = EVENT_RESOURCE;
    entry.id = FILE_ID;
    entry.key = opener->address;
    entry.size = opener->extra;
    sequence_add(files->marks->sequence, &entry);
    entry.op = EVENT_FREE;
    sequence_add(files->marks->sequence, &entry);
    files->resources++;
}

void files_add(Files *files, const Record *opener, const char *path, TraceEntry where,
               bool is_hidden) {
    if (first_match((const char *const *)files->patterns->levels, path) != NULL) {
        add_level(files, opener, path, where.time_us);
    }
    if (opener->extra == OPENED_TO_WRITE || opener->extra == 0) {
        return;
    }
    if (!is_hidden && first_match((const char *const *)files->patterns->resources, path) != NULL) {
        add_resource(files, opener, where);
    }
    if (files->likely_levels == NULL) {
        files->likely_levels = first_match(usual_levels, path);
    }
}

void files_advise(const Files *files) {
    bool has_levels = files->marks->levels.written > 0;
    if (!has_levels && files->patterns->levels != NULL) {
        notice("the game opened no file that matches --level-files");
    }
    if (!has_levels && files->likely_levels != NULL) {
        notice("the trace has no levels; if the game's %s files are its levels, record with "
               "--level-files '%s'",
               files->likely_levels + 1, files->likely_levels);
    }
    if (files->resources == 0 && files->patterns->resources != NULL) {
        notice("the game read no file that matches --resource-files");
    }
}
