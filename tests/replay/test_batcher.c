#include "replay/batcher.h"
#include "replay/random_trace.h"
#include "support/cli.h"

// Events are numbered through `time_us`, and each names the one before it on its block in
// `touched`.
typedef struct {
    uint64_t last_on_slot[4096]; // 0 while the slot is free
    uint64_t last_on_thread[8];
    uint64_t seen;
    uint64_t switches;
    uint32_t thread;
    Batcher *batcher;
} Order;

static void count_switch(Order *order, const Event *event) {
    order->switches += event->thread != order->thread;
    order->thread = event->thread;
}

static bool number_and_batch(void *context, const Event *events, size_t count) {
    Order *order = context;
    for (size_t i = 0; i < count; i++) {
        Event event = events[i];
        event.time_us = ++order->seen;
        if (!event_is_mark(&event)) {
            event.touched = order->last_on_slot[event.slot];
            order->last_on_slot[event.slot] = event.op == EVENT_FREE ? 0 : event.time_us;
            count_switch(order, &event);
        }
        batcher_add(order->batcher, &event, 1);
    }
    return true;
}

static bool check_order(void *context, const Event *events, size_t count) {
    Order *order = context;
    for (const Event *event = events; event < events + count; event++) {
        order->seen++;
        if (event_is_mark(event)) {
            assert_int_equal(event->time_us, order->seen);
            continue;
        }
        assert_int_equal(event->touched, order->last_on_slot[event->slot]);
        assert_true(event->time_us > order->last_on_thread[event->thread]);
        order->last_on_slot[event->slot] = event->op == EVENT_FREE ? 0 : event->time_us;
        order->last_on_thread[event->thread] = event->time_us;
        count_switch(order, event);
    }
    return true;
}

static void batching_keeps_every_order_that_matters(void **state) {
    (void)state;
    for (uint32_t seed = 1; seed <= 5; seed++) {
        write_random_trace("t.csv", seed, 10000, 2 + (int)seed);
        shell_ok("heapduel import --format csv t.csv -o t.hdt");
        g_autoptr(Workload) workload = workload_open("t.hdt", NULL, NULL);
        Order after = {0};
        Order before = {.batcher = batcher_new(&workload->survey, check_order, &after)};
        assert_true(workload_scan(workload, "batching", number_and_batch, &before, NULL));
        batcher_finish(before.batcher);
        assert_int_equal(after.seen, before.seen);
        assert_true(after.switches < before.switches);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(batching_keeps_every_order_that_matters)};
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
