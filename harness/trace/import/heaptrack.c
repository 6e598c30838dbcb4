// What `heaptrack --raw` writes: a letter, then hexadecimal numbers.
#include "trace/import/dump.h"
#include "trace/import/modules.h"
#include "trace/text/cell.h"

#include <string.h>

// From this version of the file on, a text has its length before it.
enum { SIZED_TEXT_VERSION = 3, NEWEST_VERSION = 3 };

// heaptrack keeps 64 frames, and a catalog would grow with each. Owners lie well within this many.
enum { KEPT_FRAMES = 32 };

// heaptrack's stacks are a tree rooted at main, the other way round from the catalog's.
typedef struct {
    uint32_t caller;
    uint32_t location;
    uint32_t site; // 0 until an allocation needs it
} Frame;

typedef struct {
    Catalog *catalog;
    Modules *modules;
    GArray *frames;
    char *program_path;
    uint64_t version;
    bool in_command_line; // which may hold line ends
    uint64_t time_us;
} Recording;

static bool take_hex(Cell *line, uint64_t *value) {
    return cell_digits(dump_take_word(line), 16, value);
}

static char *take_text(const Recording *recording, Cell *line) {
    if (recording->version < SIZED_TEXT_VERSION) {
        Cell word = dump_take_word(line);
        return g_strndup(word.text, word.size);
    }
    uint64_t size = 0;
    if (!take_hex(line, &size) || size >= line->size) {
        return NULL;
    }
    char *text = g_strndup(line->text + 1, size);
    *line = (Cell){line->text + 1 + size, line->size - 1 - size};
    return text;
}

static bool read_module(Recording *recording, Cell line) {
    g_autofree char *path = take_text(recording, &line);
    if (g_strcmp0(path, "-") == 0) {
        modules_unload_all(recording->modules);
        return true;
    }
    uint64_t bias = 0;
    if (path == NULL || !take_hex(&line, &bias)) {
        return false;
    }
    g_autoptr(GArray) segments = g_array_new(false, false, sizeof(Segment));
    for (Segment segment; take_hex(&line, &segment.start) && take_hex(&line, &segment.size);) {
        g_array_append_val(segments, segment);
    }
    bool is_program = strcmp(path, "x") == 0 && recording->program_path != NULL;
    modules_load(recording->modules, is_program ? recording->program_path : path, bias, segments);
    return true;
}

static bool read_frame(Recording *recording, Cell line) {
    uint64_t address = 0;
    uint64_t caller = 0;
    if (!take_hex(&line, &address) || !take_hex(&line, &caller) ||
        caller >= recording->frames->len) {
        return false;
    }
    // heaptrack has taken 1 off each return address.
    Frame frame = {(uint32_t)caller, modules_locate(recording->modules, address + 1), 0};
    g_array_append_val(recording->frames, frame);
    return true;
}

static uint32_t site_of(Recording *recording, uint32_t innermost) {
    Frame *frames = &g_array_index(recording->frames, Frame, 0);
    if (frames[innermost].site == 0) {
        Site site = {0};
        uint32_t at = innermost;
        for (int depth = 0; at != 0 && depth < KEPT_FRAMES; depth++, at = frames[at].caller) {
            site.stack =
                catalog_add_stack(recording->catalog, (Stack){site.stack, frames[at].location});
        }
        frames[innermost].site = catalog_add_site(recording->catalog, site);
    }
    return frames[innermost].site;
}

static bool read_allocation(Recording *recording, Cell line, TraceEntry *entry) {
    uint64_t frame = 0;
    if (!take_hex(&line, &entry->size) || !take_hex(&line, &frame) ||
        !take_hex(&line, &entry->id) || frame >= recording->frames->len) {
        return false;
    }
    entry->site = site_of(recording, (uint32_t)frame);
    return true;
}

static bool read_clock(Recording *recording, Cell line) {
    uint64_t milliseconds = 0;
    if (!take_hex(&line, &milliseconds) || milliseconds > UINT64_MAX / 1000) {
        return false;
    }
    recording->time_us = MAX(recording->time_us, milliseconds * 1000);
    return true;
}

static bool read_fact(Recording *recording, char letter, Cell line) {
    uint64_t release = 0;
    switch (letter) {
    case 't':
        return read_frame(recording, line);
    case 'c':
        return read_clock(recording, line);
    case 'm':
        return read_module(recording, line);
    case 'v':
        return take_hex(&line, &release) && take_hex(&line, &recording->version);
    case 'x':
        g_free(recording->program_path);
        recording->program_path = take_text(recording, &line);
        return recording->program_path != NULL;
    default:
        // The machine, resident memory, attaching, suppressions, comments.
        return letter != '\0' && strchr("IRAS#", letter) != NULL;
    }
}

static bool read_line(Dump *dump, Cell line, void *context, GError **error) {
    static const char malformed[] = "is not a line of 'heaptrack --raw'";
    Recording *recording = context;
    Cell word = dump_take_word(&line);
    char letter = word.text[0];
    if (word.size != 1 || (recording->version == 0 && letter != 'v')) {
        return recording->in_command_line || dump_refuse(dump, malformed, error);
    }
    recording->in_command_line =
        letter == 'X' || (recording->in_command_line && strchr("Imtc", letter) == NULL);
    if (recording->in_command_line) {
        return true;
    }
    if (letter == '+' || letter == '-') {
        TraceEntry entry = {.op = letter == '+' ? EVENT_ALLOC : EVENT_FREE,
                            .time_us = recording->time_us};
        bool valid =
            letter == '+' ? read_allocation(recording, line, &entry) : take_hex(&line, &entry.id);
        return valid ? dump_add(dump, entry, error) : dump_refuse(dump, malformed, error);
    }
    if (letter == 's' || letter == 'i' || letter == 'a') {
        return dump_refuse(dump,
                           "shows that this is an interpreted heaptrack file, which forgets which "
                           "block each free releases; record again with 'heaptrack --raw GAME', "
                           "or with 'heapduel record'",
                           error);
    }
    if (!read_fact(recording, letter, line)) {
        return dump_refuse(dump, malformed, error);
    }
    return recording->version <= NEWEST_VERSION ||
           dump_refuse(dump, "is a newer file version than this heapduel knows", error);
}

bool import_heaptrack(const Import *import, GError **error) {
    g_autoptr(Dump) dump = dump_open(import, error);
    if (dump == NULL) {
        return false;
    }
    Catalog *catalog = trace_writer_catalog(import->writer);
    g_autoptr(GArray) frames = g_array_set_size(g_array_new(false, true, sizeof(Frame)), 1);
    Recording recording = {.catalog = catalog, .modules = modules_new(catalog), .frames = frames};
    bool done = dump_read(dump, read_line, &recording, false, error) &&
                dump_finish(dump, recording.time_us, error);
    if (done && modules_unnamed(recording.modules) != 0) {
        g_ptr_array_add(import->notes,
                        g_strdup_printf("programs and libraries that are missing here or have "
                                        "changed, whose frames have no names: %zu",
                                        modules_unnamed(recording.modules)));
    }
    modules_free(recording.modules);
    g_free(recording.program_path);
    return done;
}
