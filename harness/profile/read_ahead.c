#include "profile/read_ahead.h"

#include "trace/format/pack.h"

#include <stdatomic.h>

// Packs are large, so that the threads seldom wake each other. Batches stay in a near cache.
enum { PACKS = 6, BATCH_EVENTS = 1024 };

struct ReadAhead {
    TraceReader *reader;
    GThread *thread;
    GAsyncQueue *empty;
    GAsyncQueue *full;
    EventPack *in_use;
    GError *failure; // set before the last pack is handed over
    atomic_bool stopping;
    Event batch[BATCH_EVENTS];
    EventPack packs[PACKS];
};

static void *decode(void *context) {
    ReadAhead *ahead = context;
    for (size_t count = 1; count > 0 && !atomic_load(&ahead->stopping);) {
        EventPack *pack = g_async_queue_pop(ahead->empty);
        count = trace_reader_read_pack(ahead->reader, pack, PACK_EVENTS, &ahead->failure);
        g_async_queue_push(ahead->full, pack);
    }
    return NULL;
}

ReadAhead *read_ahead_new(TraceReader *reader, GError **error) {
    g_autoptr(ReadAhead) ahead = g_new0(ReadAhead, 1);
    ahead->reader = reader;
    ahead->empty = g_async_queue_new();
    ahead->full = g_async_queue_new();
    ahead->in_use = &ahead->packs[0];
    for (size_t i = 1; i < PACKS; i++) {
        g_async_queue_push(ahead->empty, &ahead->packs[i]);
    }
    trace_reader_rewind(reader);
    ahead->thread = g_thread_try_new("decode", decode, ahead, error);
    return ahead->thread != NULL ? g_steal_pointer(&ahead) : NULL;
}

void read_ahead_free(ReadAhead *ahead) {
    atomic_store(&ahead->stopping, true);
    g_async_queue_push(ahead->empty, ahead->in_use); // wakes the thread if it waits for one
    g_clear_pointer(&ahead->thread, g_thread_join);
    g_async_queue_unref(ahead->empty);
    g_async_queue_unref(ahead->full);
    g_clear_error(&ahead->failure);
    g_free(ahead);
}

size_t read_ahead_next(ReadAhead *ahead, Event **events, GError **error) {
    if (ahead->in_use->taken == ahead->in_use->count) {
        g_async_queue_push(ahead->empty, ahead->in_use);
        ahead->in_use = g_async_queue_pop(ahead->full);
    }
    if (ahead->in_use->count == 0 && ahead->failure != NULL) {
        g_propagate_error(error, g_steal_pointer(&ahead->failure));
    }
    *events = ahead->batch;
    return pack_take(ahead->in_use, ahead->batch, BATCH_EVENTS);
}
