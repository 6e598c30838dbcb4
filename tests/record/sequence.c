// The orders that racing reallocs can arrive in, which a real race gives only by chance.
#include "record/sequence.h"
#include "record/recording.h"

#include <fcntl.h>
#include <unistd.h>

static int descriptor;

static Sequence begin(void) {
    descriptor = creat("t.hdt", 0666);
    return sequence_new(trace_writer_new(descriptor, "t.hdt", ORIGIN_RECORDED, "test"));
}

static const char *end(Sequence *sequence) {
    sequence_release(sequence, UINT64_MAX);
    assert_true(trace_writer_finish(sequence->writer, 0, NULL, NULL));
    trace_writer_free(sequence->writer);
    sequence_clear(sequence);
    close(descriptor);
    return recording_text(recording_read("t.hdt"), 0, UINT64_MAX);
}

static void add(Sequence *sequence, EventOp op, uint64_t address, uint64_t size) {
    sequence_add(sequence, &(TraceEntry){.op = op, .id = address, .size = size});
}

static void hold(Sequence *sequence, uint64_t from, uint64_t to, uint64_t size) {
    sequence_hold(sequence,
                  &(TraceEntry){.op = EVENT_REALLOC, .id = from, .new_id = to, .size = size}, 100);
}

static void a_realloc_lands_between_its_neighbours(void **state) {
    (void)state;
    Sequence sequence = begin();
    add(&sequence, EVENT_ALLOC, 0xa, 1);
    hold(&sequence, 0xa, 0xb, 2);
    add(&sequence, EVENT_ALLOC, 0xb, 3);
    sequence_release(&sequence, 99);
    add(&sequence, EVENT_FREE, 0xb, 0);
    add(&sequence, EVENT_ALLOC, 0xa, 4);
    add(&sequence, EVENT_FREE, 0xb, 0);
    assert_string_equal(end(&sequence), "a1 a3 f3 r2 a4 f2");
}

static void reallocs_that_take_each_others_addresses_go_in_turn(void **state) {
    (void)state;
    Sequence sequence = begin();
    add(&sequence, EVENT_ALLOC, 0xa, 1);
    add(&sequence, EVENT_ALLOC, 0xb, 2);
    hold(&sequence, 0xa, 0xb, 3);
    hold(&sequence, 0xb, 0xc, 4);
    sequence_release(&sequence, 100);
    add(&sequence, EVENT_FREE, 0xb, 0);
    assert_string_equal(end(&sequence), "a1 a2 r4 r3 f3");
}

static void unknown_blocks_and_unseen_frees_are_mended(void **state) {
    (void)state;
    Sequence sequence = begin();
    add(&sequence, EVENT_FREE, 0xa, 0);
    hold(&sequence, 0xb, 0xc, 1);
    add(&sequence, EVENT_ALLOC, 0xb, 2);
    add(&sequence, EVENT_ALLOC, 0xb, 3);
    assert_int_equal(sequence.unseen_frees, 1);
    assert_string_equal(end(&sequence), "a1 a2 f2 a3");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RECORD_TEST(a_realloc_lands_between_its_neighbours),
        RECORD_TEST(reallocs_that_take_each_others_addresses_go_in_turn),
        RECORD_TEST(unknown_blocks_and_unseen_frees_are_mended),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
