// Strings found by looking into blocks.
#include "annotate/games.h"

#include <string.h>

static int enter(void **state) {
    int status = recording_enter(state);
    build_game(C_COMPILER, "texts.c", "-o game");
    return status;
}

static void only_whole_texts_are_strings(void **state) {
    (void)state;
    shell_ok(RECORD "--find-strings ./game kinds");
    assert_story("t.hdt", 0, UINT64_MAX,
                 "s6#0 f6 s6#0 s6#1 f6 a20 f20 a8 f8 a6 f6 a4 f4 a13 r13 f13 a1048576 a30@64");
    Recording trace = recording_read("t.hdt");
    const Event *large = recording_find(trace, EVENT_ALLOC, 1 << 20);
    assert_true(large->touched < large->size);
    assert_contains(recording_stack(trace, large), "game:kinds ");
    assert_null(trace.header->incomplete);
    assert_null(strstr(shell_ok("heapduel export t.hdt"), "secret"));
}

static void none_is_lost_among_many(void **state) {
    (void)state;
    shell_ok(RECORD "--find-strings ./game many");
    Recording trace = recording_read("t.hdt");
    assert_int_equal(recording_count(trace, EVENT_STRING, 8), 5000);
    assert_int_equal(recording_count(trace, EVENT_FREE, 8), 2500);
    uint32_t strings = 0;
    for (size_t i = 0; i < trace.count; i++) {
        if (trace.events[i].op == EVENT_STRING) {
            assert_int_equal(trace.events[i].key, strings++ % 100);
        }
    }
}

static void the_trace_says_that_they_are_inferred(void **state) {
    (void)state;
    shell_ok(RECORD "./game kinds && heapduel record -o found.hdt --find-strings ./game kinds");
    assert_int_equal(recording_count(recording_read("t.hdt"), EVENT_STRING, 6), 0);
    shell_ok(
        "head -c -1 found.hdt >cut.hdt; for trace in t found cut; do heapduel export $trace.hdt "
        ">$trace.csv && heapduel import --format csv $trace.csv -o $trace.again || exit; done");
    assert_false(recording_read("t.hdt").header->strings_inferred);
    assert_false(recording_read("t.again").header->strings_inferred);
    assert_true(recording_read("found.hdt").header->strings_inferred);
    assert_true(recording_read("found.again").header->strings_inferred);
    assert_null(recording_read("found.again").header->incomplete);
    assert_true(recording_read("cut.again").header->strings_inferred);
    assert_non_null(recording_read("cut.again").header->incomplete);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_whole_texts_are_strings),
        cmocka_unit_test(none_is_lost_among_many),
        cmocka_unit_test(the_trace_says_that_they_are_inferred),
    };
    return cmocka_run_group_tests(tests, enter, recording_leave);
}
