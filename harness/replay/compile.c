#include "replay/compile.h"

#include "replay/batcher.h"
#include "replay/lower.h"
#include "support/text.h"

#include <string.h>
#include <unistd.h>

// Allocators purge by the clock, so a trace without one is given a pace: 60 frames a second or,
// without frames, a million events.
enum { CLOCK_STEP_US = 1000, ASSUMED_FRAME_US = 16667 };

typedef struct {
    const Workload *workload;
    CompileOptions options;
    Lowering lowering;
    Ledger *ledger;
    OpList *list;
    uint64_t *events_left; // by thread
    uint32_t thread;
    uint64_t frames;
    uint64_t drops;
    uint64_t next_tick_us;
} Compiler;

static void add_op(Compiler *compiler, Op op) {
    op_writer_add(&compiler->lowering.writer, op, 0);
}

static void keep_time(Compiler *compiler, const Event *event) {
    uint64_t now = event->time_us;
    if (compiler->workload->header->run_time_us == 0) {
        bool has_frames = compiler->workload->survey.count[EVENT_FRAME] > 0;
        now = has_frames ? compiler->frames * ASSUMED_FRAME_US : compiler->list->shape.events;
    }
    if (now >= compiler->next_tick_us) {
        Op op = {.kind = OP_CLOCK};
        memcpy(op_writer_add(&compiler->lowering.writer, op, sizeof now), &now, sizeof now);
        compiler->next_tick_us = now + CLOCK_STEP_US;
    }
}

// A frame's clean-up counts towards that frame, and a level's towards the next level's load.
static void add_mark(Compiler *compiler, EventOp mark) {
    if (mark == EVENT_LEVEL) {
        add_op(compiler, (Op){.kind = OP_LEVEL});
    }
    Place recycled[MAX_UNITS * SOURCE_COUNT];
    size_t count = ledger_mark(compiler->ledger, mark, recycled);
    for (size_t i = 0; i < count; i++) {
        add_op(compiler, (Op){OP_RECYCLE, recycled[i].unit, recycled[i].source, 0});
    }
    if (mark == EVENT_FRAME) {
        add_op(compiler, (Op){.kind = OP_FRAME});
        compiler->frames++;
    }
    compiler->list->shape.marks++;
}

static void add_drops(Compiler *compiler) {
    const Layout *layout = compiler->options.layout;
    for (; layout != NULL && compiler->drops < layout->drop_count &&
           layout->drops[compiler->drops].event <= compiler->list->shape.events;
         compiler->drops++) {
        add_op(compiler, (Op){.kind = OP_DROPPED});
    }
}

static void add_block_event(Compiler *compiler, const Event *event) {
    add_drops(compiler);
    if (event->thread != compiler->thread) {
        bool ends = compiler->thread != 0 && compiler->events_left[compiler->thread] == 0;
        add_op(compiler, (Op){.kind = OP_SWITCH, .size = ends, .slot = event->thread});
        compiler->thread = event->thread;
    }
    compiler->events_left[event->thread]--;
    if (event->op == EVENT_FREE) {
        lower_release(&compiler->lowering, event, ledger_release(compiler->ledger, event));
    } else if (event->op == EVENT_REALLOC) {
        Place before;
        bool stays;
        Place after = ledger_resize(compiler->ledger, event, &before, &stays);
        lower_resize(&compiler->lowering, event, before, after, stays);
    } else {
        lower_request(&compiler->lowering, event, ledger_request(compiler->ledger, event));
    }
    if (++compiler->list->shape.events == compiler->options.early_events) {
        add_op(compiler, (Op){.kind = OP_SPLIT});
    }
}

static char *explain_unfit(const Compiler *compiler) {
    const Survey *survey = &compiler->workload->survey;
    uint64_t escapes = ledger_totals(compiler->ledger).escapes;
    GString *reason = g_string_new(NULL);
    g_string_printf(reason, "outgrows the %s memory cap",
                    text_bytes((double)compiler->options.memory_cap).text);
    if (survey->peak_live_bytes > compiler->options.memory_cap) {
        g_string_append_printf(reason, ": the trace itself holds %s",
                               text_bytes((double)survey->peak_live_bytes).text);
    } else if (escapes > 0) {
        g_string_append_printf(reason, ": %s blocks outlive their mark and pin it",
                               text_count(escapes).text);
    } else {
        g_string_append(reason, ": no mark lets it give freed blocks back in time");
    }
    return g_string_free(reason, FALSE);
}

static bool add_events(void *context, const Event *events, size_t count) {
    Compiler *compiler = context;
    for (const Event *event = events; event < events + count; event++) {
        keep_time(compiler, event);
        if (event_is_mark(event)) {
            add_mark(compiler, event->op);
            continue;
        }
        add_block_event(compiler, event);
        if (event->op != EVENT_FREE &&
            ledger_held_bytes(compiler->ledger) > compiler->options.memory_cap) {
            compiler->list->unfit = explain_unfit(compiler);
            return false;
        }
    }
    return compiler->lowering.writer.failure == 0;
}

static bool scan(Workload *workload, Compiler *compiler, GError **error) {
    if (compiler->options.inspected || workload->survey.thread_count < 2) {
        return workload_scan(workload, "compiling", add_events, compiler, error);
    }
    Batcher *batcher = batcher_new(&workload->survey, add_events, compiler);
    bool scanned = workload_scan(workload, "compiling", batcher_add, batcher, error);
    batcher_finish(batcher);
    return scanned;
}

static Source busiest_source(const LedgerTotals *totals) {
    Source busiest = SOURCE_BASE;
    for (Source source = 0; source < SOURCE_COUNT; source++) {
        busiest = totals->by_source[source] > totals->by_source[busiest] ? source : busiest;
    }
    return busiest;
}

OpList *compile(Workload *workload, const Routing *routing, CompileOptions options,
                GError **error) {
    const Survey *survey = &workload->survey;
    const GArray *threads = survey->thread_events;
    uint32_t slots = survey->slots + BATCH_WINDOW;
    Compiler compiler = {.workload = workload, .options = options};
    if (!lowering_open(&compiler.lowering, slots, options.inspected, error)) {
        return NULL;
    }
    g_autoptr(OpList) list = compiler.list = g_new0(OpList, 1);
    list->descriptor = compiler.lowering.writer.descriptor;
    list->shape.slots = slots + 1;
    list->shape.threads = MAX(threads->len, 1);
    list->shape.peak_live_bytes = survey->peak_live_bytes;
    list->shape.unit_count = routing->unit_count;
    for (uint32_t unit = 0; unit < routing->unit_count; unit++) {
        list->shape.units[unit] = routing->units[unit];
        add_op(&compiler, (Op){.kind = OP_OPEN, .unit = (uint8_t)unit});
    }
    compiler.ledger = ledger_new(routing, slots);
    compiler.events_left = g_memdup2(threads->data, threads->len * sizeof(uint64_t));

    bool scanned = scan(workload, &compiler, error);
    add_drops(&compiler);
    bool written = lowering_finish(&compiler.lowering, scanned ? error : NULL);
    list->shape.largest_chunk = compiler.lowering.writer.largest_chunk;
    list->totals = ledger_totals(compiler.ledger);
    list->shape.busiest = busiest_source(&list->totals);
    ledger_free(compiler.ledger);
    g_free(compiler.events_left);
    return scanned && written ? g_steal_pointer(&list) : NULL;
}

void op_list_free(OpList *list) {
    close(list->descriptor);
    g_free(list->unfit);
    g_free(list);
}
