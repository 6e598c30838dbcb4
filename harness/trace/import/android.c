// Android's memory_replay text: "TID: CALL POINTER ARGUMENT...", and then perhaps the call's start
// and end in nanoseconds.
#include "trace/import/dump.h"
#include "trace/text/cell.h"

enum { CALL_MALLOC, CALL_FREE, CALL_CALLOC, CALL_REALLOC, CALL_MEMALIGN, CALL_THREAD_DONE };
static const char *const calls[] = {"malloc",   "free",        "calloc", "realloc",
                                    "memalign", "thread_done", NULL};
static const int argument_counts[] = {1, 0, 2, 2, 2, 0};

typedef struct {
    uint64_t first_ns;
    uint64_t elapsed_ns;
} Clock;

static void read_time(Clock *clock, Cell rest) {
    uint64_t ns = 0;
    if (cell_number(dump_take_word(&rest), &ns) && ns != 0) {
        clock->first_ns = clock->first_ns != 0 ? clock->first_ns : ns;
        clock->elapsed_ns = MAX(clock->elapsed_ns, ns - MIN(ns, clock->first_ns));
    }
}

static TraceEntry entry_for(int call, uint64_t pointer, const uint64_t arguments[2]) {
    TraceEntry entry = {.op = EVENT_ALLOC, .id = pointer, .size = arguments[1]};
    switch (call) {
    case CALL_MALLOC:
        entry.size = arguments[0];
        break;
    case CALL_CALLOC:
        entry.zeroed = true;
        if (__builtin_mul_overflow(arguments[0], arguments[1], &entry.size)) {
            entry.size = UINT64_MAX;
        }
        break;
    case CALL_MEMALIGN:
        // memalign rounds an alignment up to a power of two.
        for (entry.align = 1; entry.align < arguments[0] && entry.align <= TRACE_MAX_ALIGN;) {
            entry.align *= 2;
        }
        break;
    case CALL_REALLOC:
        entry.op = EVENT_REALLOC;
        entry.id = arguments[0];
        entry.new_id = pointer;
        break;
    default:
        entry.op = EVENT_FREE;
    }
    return entry;
}

static bool read_line(Dump *dump, Cell line, void *context, GError **error) {
    Clock *clock = context;
    Cell first = dump_take_word(&line);
    int call = cell_word(dump_take_word(&line), calls);
    uint64_t thread = 0;
    uint64_t pointer = 0;
    uint64_t arguments[2] = {0};
    bool valid = call >= 0 && first.text[first.size - 1] == ':' &&
                 cell_number((Cell){first.text, first.size - 1}, &thread) &&
                 cell_number(dump_take_word(&line), &pointer);
    for (int i = 0; valid && i < argument_counts[call]; i++) {
        valid = cell_number(dump_take_word(&line), &arguments[i]);
    }
    if (!valid) {
        return dump_refuse(dump, "is not a memory_replay line, such as '186: malloc 0xb6027400 64'",
                           error);
    }
    read_time(clock, line);
    TraceEntry entry = entry_for(call, pointer, arguments);
    entry.thread = thread;
    // Whole milliseconds, as in a recording: finer times would make up most of the file.
    entry.time_us = clock->elapsed_ns / 1000000 * 1000;
    return call == CALL_THREAD_DONE || dump_add(dump, entry, error);
}

bool import_android(const Import *import, GError **error) {
    Clock clock = {0};
    g_autoptr(Dump) dump = dump_open(import, error);
    return dump != NULL && dump_read(dump, read_line, &clock, true, error) &&
           dump_finish(dump, clock.elapsed_ns / 1000, error);
}
