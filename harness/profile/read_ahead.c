#include "profile/read_ahead.h"

#include <stdatomic.h>

enum { BATCH_EVENTS = 32768, BATCHES = 4 };

typedef struct {
    Event events[BATCH_EVENTS];
    size_t count;
} Batch;

struct ReadAhead {
    TraceReader *reader;
    GThread *thread;
    GAsyncQueue *empty;
    GAsyncQueue *full;
    Batch *in_use;
    GError *failure; // set before the last batch is handed over
    atomic_bool stopping;
    Batch batches[BATCHES];
};

static void *decode(void *context) {
    ReadAhead *ahead = context;
    for (size_t count = 1; count > 0 && !atomic_load(&ahead->stopping);) {
        Batch *batch = g_async_queue_pop(ahead->empty);
        count = trace_reader_read(ahead->reader, batch->events, BATCH_EVENTS, &ahead->failure);
        batch->count = count;
        g_async_queue_push(ahead->full, batch);
    }
    return NULL;
}

ReadAhead *read_ahead_new(TraceReader *reader, GError **error) {
    g_autoptr(ReadAhead) ahead = g_new0(ReadAhead, 1);
    ahead->reader = reader;
    ahead->empty = g_async_queue_new();
    ahead->full = g_async_queue_new();
    ahead->in_use = &ahead->batches[0];
    for (size_t i = 1; i < BATCHES; i++) {
        g_async_queue_push(ahead->empty, &ahead->batches[i]);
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
    g_async_queue_push(ahead->empty, ahead->in_use);
    ahead->in_use = g_async_queue_pop(ahead->full);
    if (ahead->in_use->count == 0 && ahead->failure != NULL) {
        g_propagate_error(error, g_steal_pointer(&ahead->failure));
    }
    *events = ahead->in_use->events;
    return ahead->in_use->count;
}
