#include "record/capture.h"

#include <string.h>

enum { NS_PER_MS = 1000000, LOOK_AHEAD = 16 };

Capture *capture_new(const CaptureSetup *setup, Connection connection, uint64_t start_ns,
                     GError **error) {
    Output *output = output_open(setup->path, error);
    if (output == NULL) {
        connection_close(&connection);
        return NULL;
    }
    Capture *capture = g_new0(Capture, 1);
    capture->setup = setup;
    capture->connection = connection;
    capture->path = g_strndup(connection.channel->program, MAX_PATH);
    capture->name = g_path_get_basename(capture->path);
    capture->output = output;
    capture->start_ns = start_ns;
    TraceWriter *writer =
        trace_writer_new(output_descriptor(output), setup->path, ORIGIN_RECORDED, capture->name);
    capture->sequence = sequence_new(writer);
    capture->marks.sequence = &capture->sequence;
    capture->files = (Files){.patterns = &setup->options->files, .marks = &capture->marks};
    capture->examines_calls = setup->options->find_strings;
    capture->hindsight = hindsight_new();
    capture->sites = sites_new(trace_writer_catalog(writer), setup->symbolizer, setup->recorder);
    return capture;
}

void capture_free(Capture *capture) {
    connection_close(&capture->connection);
    hindsight_free(capture->hindsight);
    notes_free(capture->notes);
    sites_free(capture->sites);
    trace_writer_free(capture->sequence.writer);
    sequence_clear(&capture->sequence);
    output_close(capture->output);
    g_free(capture->name);
    g_free(capture->path);
    g_free(capture);
}

uint64_t capture_events(const Capture *capture) {
    return trace_writer_events(capture->sequence.writer);
}

static void advance_time(Capture *capture, uint64_t now_ns, uint64_t overhead_ns) {
    if (now_ns > capture->start_ns + overhead_ns + capture->time_ns) {
        capture->time_ns = now_ns - capture->start_ns - overhead_ns;
    }
}

static TraceEntry entry_now(const Capture *capture, uint32_t thread) {
    return (TraceEntry){.touched = TOUCHED_UNKNOWN,
                        .thread = thread,
                        .time_us = capture->time_ns / NS_PER_MS * 1000};
}

static TraceEntry entry_of_opener(const Capture *capture) {
    uint32_t thread = stamp_thread(capture->opener.stamp);
    TraceEntry entry = entry_now(capture, thread);
    entry.site = sites_find(capture->sites, capture->opener.stack, thread);
    return entry;
}

static void add_open(Capture *capture) {
    TraceEntry where = entry_of_opener(capture);
    bool is_hidden = capture->notes != NULL && !notes_place(capture->notes, &where);
    files_add(&capture->files, &capture->opener, (const char *)capture->payload.bytes, where,
              is_hidden);
}

static void use_payload(Capture *capture) {
    const Record *opener = &capture->opener;
    capture->payload.bytes[opener->size] = '\0';
    switch (stamp_op(opener->stamp)) {
    case RECORD_STACK:
        sites_add_stack(capture->sites, opener->stack, stamp_thread(opener->stamp),
                        capture->payload.addresses, opener->size / sizeof(uint64_t));
        break;
    case RECORD_MODULE:
        sites_add_module(capture->sites, opener->address, opener->extra, &capture->payload.module);
        break;
    case RECORD_NOTE:
        if (capture->notes == NULL) {
            capture->notes = notes_new(&capture->sequence, &capture->marks);
            capture->examines_calls = true;
        }
        notes_add(capture->notes, opener, capture->payload.bytes, entry_of_opener(capture));
        break;
    case RECORD_OPEN:
        add_open(capture);
        break;
    default:
        capture->setup->on_exec(capture->setup->context, capture,
                                (const char *)capture->payload.bytes, (unsigned)opener->address);
    }
}

static void gather_payload(Capture *capture, const Record *record, RecordOp op) {
    if (op != RECORD_DATA) {
        memcpy(&capture->opener, record, sizeof *record);
        capture->opener.size = MIN(capture->opener.size, MAX_PAYLOAD);
        capture->payload_size = 0;
    } else if (capture->payload_size < capture->opener.size) {
        memcpy(capture->payload.bytes + capture->payload_size, record->data, sizeof record->data);
        capture->payload_size += sizeof record->data;
    } else {
        return;
    }
    if (capture->payload_size >= capture->opener.size) {
        use_payload(capture);
    }
}

// memalign takes any number, and rounds it up.
static uint64_t power_of_two_from(uint64_t align) {
    return align <= 1 ? align : UINT64_C(2) << (g_bit_storage(align - 1) - 1);
}

// Sees to a heap call under annotations or the search for strings. True if it is yet to be written.
static __attribute__((noinline)) bool examine(Capture *capture, TraceEntry *entry) {
    bool admitted = capture->notes == NULL || notes_admit(capture->notes, entry);
    if (!capture->setup->options->find_strings || entry->op != EVENT_ALLOC) {
        return admitted;
    }
    if (admitted) {
        sequence_add(&capture->sequence, entry);
    }
    hindsight_note_block(capture->hindsight, entry->id, admitted ? capture_events(capture) : 0);
    return false;
}

static void add_event(Capture *capture, const Record *record, RecordOp op, uint32_t thread) {
    TraceEntry entry = entry_now(capture, thread);
    entry.op = EVENT_FREE;
    entry.id = record->address;
    if (op != RECORD_FREE) {
        entry.size = record->size & ((UINT64_C(1) << SIZE_BITS) - 1);
        entry.site = sites_find(capture->sites, record->stack, thread);
        if (op != RECORD_REALLOC) {
            entry.op = EVENT_ALLOC;
            entry.align = power_of_two_from(record->extra);
            entry.zeroed = op == RECORD_CALLOC;
        } else {
            entry.op = EVENT_REALLOC;
            entry.new_id = record->extra;
        }
    }
    if (G_UNLIKELY(capture->examines_calls) && !examine(capture, &entry)) {
        return;
    }
    uint64_t during = op == RECORD_REALLOC ? record->size >> SIZE_BITS : 0;
    if (during > 0) {
        sequence_hold(&capture->sequence, &entry, capture->position + 1 + during);
    } else {
        sequence_add(&capture->sequence, &entry);
    }
}

static void use_record(Capture *capture, const Record *record, uint32_t stamp) {
    if (capture->sequence.held->len > 0) {
        sequence_release(&capture->sequence, capture->position);
    }
    RecordOp op = stamp_op(stamp);
    if (op <= RECORD_REALLOC) {
        add_event(capture, record, op, stamp_thread(stamp));
    } else if (op == RECORD_CLOCK) {
        advance_time(capture, record->address, record->extra);
    } else if (op == RECORD_TOUCHED) {
        trace_writer_set_touched(capture->sequence.writer, record->address, record->size);
    } else if (op == RECORD_UNLOAD) {
        sites_remove_module(capture->sites, record->address);
    } else if (op == RECORD_FRAME) {
        marks_add_frame(&capture->marks, MARK_DETECTED, entry_now(capture, 0).time_us);
    } else if (op == RECORD_TEXT) {
        hindsight_note_text(capture->hindsight, record->address, record->extra);
    } else if (op != RECORD_NOTHING) {
        gather_payload(capture, record, op);
    }
}

size_t capture_drain(Capture *capture) {
    Channel *channel = capture->connection.channel;
    size_t count = 0;
    for (; count < CAPTURE_BATCH; count++, capture->position++) {
        const Record *record = &channel->ring[capture->position % RING_RECORDS];
        uint32_t stamp = atomic_load_explicit(&record->stamp, memory_order_acquire);
        if (!stamp_is_current(stamp, capture->position)) {
            break;
        }
        const Record *coming = &channel->ring[(capture->position + LOOK_AHEAD) % RING_RECORDS];
        trace_writer_expect(capture->sequence.writer, coming->address); // may be stale: a hint
        use_record(capture, record, stamp);
    }
    if (count > 0) {
        atomic_store_explicit(&channel->tail, capture->position, memory_order_release);
    }
    return count;
}

void capture_end(Capture *capture, uint64_t end_ns) {
    Channel *channel = capture->connection.channel;
    bool over = connection_is_over(&capture->connection);
    uint64_t head = MIN(channel->head, capture->position + RING_RECORDS);
    while (capture->position < head) {
        // A thread that died inside a call has left a gap, and what follows it is still good.
        if (capture_drain(capture) == 0) {
            capture->opener.size = 0;
            capture->position = over ? capture->position + 1 : head;
        }
    }
    sequence_release(&capture->sequence, UINT64_MAX);
    uint64_t exit_ns = channel->exit_ns;
    capture->exited |= exit_ns != 0;
    capture->abandoned = channel->abandoned;
    capture->cut_short = !over && exit_ns == 0;
    advance_time(capture, exit_ns != 0 ? MIN(exit_ns, end_ns) : end_ns, channel->overhead_ns);
    connection_close(&capture->connection);
}

char *capture_shortfall(const Capture *capture) {
    if (capture->cut_short) {
        return g_strdup("the recording was stopped while the program ran");
    }
    if (capture->fatal_signal != 0 && !capture->replaced) {
        return g_strdup_printf("the program was ended by signal %d (%s)", capture->fatal_signal,
                               g_strsignal(capture->fatal_signal));
    }
    if (capture->abandoned) {
        return g_strdup("a signal handler called exit in the middle of a heap call");
    }
    if (!capture->exited && !capture->replaced) {
        return g_strdup("the program was killed or crashed");
    }
    return capture->sequence.refused > 0 ? g_strdup("requests past a trace's limits were left out")
                                         : NULL;
}

static bool revise(Capture *capture, GError **error) {
    g_autoptr(Output) revised = output_open(capture->setup->path, error);
    if (revised == NULL ||
        !hindsight_rewrite(capture->hindsight, &capture->marks, output_descriptor(capture->output),
                           output_descriptor(revised), capture->setup->path, error)) {
        return false;
    }
    output_close(capture->output);
    capture->output = g_steal_pointer(&revised);
    return true;
}

bool capture_finish(Capture *capture, GError **error) {
    sites_symbolize(capture->sites);
    g_autofree char *shortfall = capture_shortfall(capture);
    return trace_writer_finish(capture->sequence.writer, capture->time_ns / 1000, shortfall,
                               error) &&
           (!hindsight_changes_trace(capture->hindsight, &capture->marks) ||
            revise(capture, error));
}
