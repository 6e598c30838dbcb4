#include "replay/batcher.h"

#include <stdlib.h>

#define NO_SLOT UINT32_MAX

// Within a window, threads run once a phase. An event on a block that another thread has just used
// moves its thread on to a later phase.
typedef struct {
    uint64_t window; // the other fields hold only within it
    uint32_t phase;
    uint32_t rank;  // order of first appearance
    uint32_t freed; // its list of slots, which no other thread may take in this window
} ThreadState;

typedef struct {
    uint64_t window;
    uint32_t phase;
    uint32_t thread;
    uint32_t next_free;
} SlotState;

struct Batcher {
    EventSink sink;
    void *context;
    bool going;
    uint64_t byte_limit; // keeps the live bytes close to the game's own
    uint32_t *new_slot;  // by trace slot
    SlotState *slots;
    uint32_t slots_used;
    uint32_t freed;
    ThreadState *threads;

    uint64_t window;
    uint64_t bytes;
    uint32_t count;
    uint32_t present_count;
    uint32_t present[BATCH_WINDOW];
    Event events[BATCH_WINDOW];
    uint64_t order[BATCH_WINDOW]; // phase, rank and index, 16 bits each
};

Batcher *batcher_new(const Survey *survey, EventSink sink, void *context) {
    Batcher *batcher = g_new0(Batcher, 1);
    batcher->sink = sink;
    batcher->context = context;
    batcher->going = true;
    batcher->byte_limit = MAX(survey->peak_live_bytes / 256, 64 << 10);
    batcher->new_slot = g_new(uint32_t, survey->slots);
    batcher->slots = g_new0(SlotState, survey->slots + BATCH_WINDOW);
    batcher->freed = NO_SLOT;
    batcher->threads = g_new0(ThreadState, survey->thread_events->len);
    batcher->window = 1;
    return batcher;
}

static uint32_t pop_slot(Batcher *batcher, uint32_t *list) {
    uint32_t slot = *list;
    *list = batcher->slots[slot].next_free;
    return slot;
}

static void push_slot(Batcher *batcher, uint32_t *list, uint32_t slot) {
    batcher->slots[slot].next_free = *list;
    *list = slot;
}

static int ascending(const void *left, const void *right) {
    uint64_t a = *(const uint64_t *)left;
    uint64_t b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

static void pass_on(Batcher *batcher, const Event *events, size_t count) {
    batcher->going = batcher->going && batcher->sink(batcher->context, events, count);
}

static void end_window(Batcher *batcher) {
    if (batcher->present_count > 1) {
        qsort(batcher->order, batcher->count, sizeof *batcher->order, ascending);
        for (uint32_t i = 0; i < batcher->count; i++) {
            pass_on(batcher, &batcher->events[batcher->order[i] & 0xFFFF], 1);
        }
    } else {
        pass_on(batcher, batcher->events, batcher->count);
    }
    for (uint32_t i = 0; i < batcher->present_count; i++) {
        uint32_t *freed = &batcher->threads[batcher->present[i]].freed;
        while (*freed != NO_SLOT) {
            push_slot(batcher, &batcher->freed, pop_slot(batcher, freed));
        }
    }
    batcher->window++;
    batcher->bytes = batcher->count = batcher->present_count = 0;
}

static void add_block_event(Batcher *batcher, const Event *event) {
    ThreadState *thread = &batcher->threads[event->thread];
    if (thread->window != batcher->window) {
        *thread = (ThreadState){batcher->window, 0, batcher->present_count, NO_SLOT};
        batcher->present[batcher->present_count++] = event->thread;
    }
    if (event_is_request(event)) {
        uint32_t *list = thread->freed != NO_SLOT ? &thread->freed : &batcher->freed;
        batcher->new_slot[event->slot] =
            *list != NO_SLOT ? pop_slot(batcher, list) : batcher->slots_used++;
    }
    uint32_t number = batcher->new_slot[event->slot];
    SlotState *slot = &batcher->slots[number];
    if (slot->window == batcher->window && slot->thread != event->thread) {
        thread->phase = MAX(thread->phase, slot->phase + 1);
    }
    *slot = (SlotState){batcher->window, thread->phase, event->thread, NO_SLOT};
    if (event->op == EVENT_FREE) {
        push_slot(batcher, &thread->freed, number);
    }
    batcher->events[batcher->count] = *event;
    batcher->events[batcher->count].slot = number;
    batcher->order[batcher->count] =
        (uint64_t)thread->phase << 32 | (uint64_t)thread->rank << 16 | batcher->count;
    batcher->count++;
}

bool batcher_add(void *context, const Event *events, size_t count) {
    Batcher *batcher = context;
    for (const Event *event = events; event < events + count; event++) {
        if (event_is_mark(event)) {
            end_window(batcher);
            pass_on(batcher, event, 1);
            continue;
        }
        if (batcher->count == BATCH_WINDOW || batcher->bytes + event->size > batcher->byte_limit) {
            end_window(batcher);
        }
        batcher->bytes += event->size;
        add_block_event(batcher, event);
    }
    return batcher->going;
}

void batcher_finish(Batcher *batcher) {
    end_window(batcher);
    g_free(batcher->new_slot);
    g_free(batcher->slots);
    g_free(batcher->threads);
    g_free(batcher);
}
