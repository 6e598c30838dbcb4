#include "record/sequence.h"

typedef struct {
    TraceEntry entry;
    uint64_t due;
} Held;

Sequence sequence_new(TraceWriter *writer) {
    return (Sequence){.writer = writer, .held = g_array_new(false, false, sizeof(Held))};
}

void sequence_clear(Sequence *sequence) {
    g_array_unref(sequence->held);
}

static uint64_t new_address(const TraceEntry *entry) {
    return entry->op == EVENT_REALLOC ? entry->new_id : entry->id;
}

static void mend(Sequence *sequence, TraceEntry entry, TraceStatus status) {
    for (; status != TRACE_ADDED; status = trace_writer_add(sequence->writer, &entry)) {
        if (status == TRACE_UNKNOWN_ID && entry.op == EVENT_REALLOC) {
            entry.op = EVENT_ALLOC;
            entry.id = entry.new_id;
        } else if (status == TRACE_ID_LIVE) {
            TraceEntry free = {.op = EVENT_FREE, .id = new_address(&entry), .thread = entry.thread};
            trace_writer_add(sequence->writer, &free);
            sequence->unseen_frees++;
        } else {
            sequence->refused += status == TRACE_PAST_LIMIT;
            sequence->write_failed |= status == TRACE_WRITE_FAILED;
            return;
        }
    }
}

// NOLINTBEGIN(misc-no-recursion): a thread has at most one realloc held
static void write_held(Sequence *sequence, guint index) {
    TraceEntry entry = g_array_index(sequence->held, Held, index).entry;
    g_array_remove_index(sequence->held, index);
    sequence_add(sequence, &entry);
}

void sequence_add(Sequence *sequence, const TraceEntry *entry) {
    for (guint i = 0; i < sequence->held->len && entry->op != EVENT_FREE; i++) {
        if (g_array_index(sequence->held, Held, i).entry.id == new_address(entry)) {
            write_held(sequence, i);
            break;
        }
    }
    TraceStatus status = trace_writer_add(sequence->writer, entry);
    if (status != TRACE_ADDED) {
        mend(sequence, *entry, status);
    }
}
// NOLINTEND(misc-no-recursion)

void sequence_hold(Sequence *sequence, const TraceEntry *entry, uint64_t due) {
    Held held = {*entry, due};
    g_array_append_val(sequence->held, held);
}

void sequence_release(Sequence *sequence, uint64_t position) {
    for (guint i = 0; i < sequence->held->len;) {
        if (g_array_index(sequence->held, Held, i).due <= position) {
            write_held(sequence, i);
            i = 0;
        } else {
            i++;
        }
    }
}
