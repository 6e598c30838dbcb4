// Which calls are recorded, and how.
#include "record/recording.h"

#include <unistd.h>

#define MIB (UINT64_C(1) << 20)

static const char *const all_operators =
    "a5001 f5001 a5002 f5002 a5003 f5003 a5004 f5004 a5005 f5005 a5006 f5006 a5007@64 f5007 "
    "a5008@64 f5008 a5009@64 f5009 a5010@64 f5010 a5011@64 f5011 a5012@64 f5012";

static void the_malloc_family_is_exact(void **state) {
    (void)state;
    shell_ok(RECORD "calls family");
    Recording trace = recording_read("t.hdt");
    int page = getpagesize();
    g_autofree char *expected =
        g_strdup_printf("a101 r202 f202 a0 f0 c303 f303 a104@64 f104 a256@128 f256 a106@256 f106 "
                        "a107@%d f107 a%d@%d f%d a8 f8 a3 f3",
                        page, page, page, page);
    assert_string_equal(recording_text(trace, 0, UINT64_MAX), expected);
    assert_string_equal(trace.header->program, "calls");
    assert_null(trace.header->incomplete);
}

static void failed_calls_are_no_events_and_keep_errno(void **state) {
    (void)state;
    shell_ok(RECORD "calls failures");
    assert_string_equal(recording_text(recording_read("t.hdt"), 0, UINT64_MAX), "a5 f5");
}

static void each_operator_counts_once(void **state) {
    (void)state;
    shell_ok(RECORD "operators family");
    assert_string_equal(recording_text(recording_read("t.hdt"), 0, 9999), all_operators);
}

static void new_calls_its_handler_and_throws(void **state) {
    (void)state;
    shell_ok(RECORD "operators throws");
    Recording trace = recording_read("t.hdt");
    assert_string_equal(recording_text(trace, 5000, 9999), "a5001 f5001 a5002 f5002");
    // The two exceptions are blocks too.
    assert_int_equal(strlen(recording_text(trace, 100, 999)), strlen("a136 f136 a136 f136"));
}

static void a_new_that_succeeds_after_its_handler_counts_once(void **state) {
    (void)state;
    shell_ok(RECORD "operators retries");
    assert_string_equal(recording_text(recording_read("t.hdt"), MIB, UINT64_MAX),
                        "a1073741824 f1073741824");
}

static void a_games_own_operators_stay_in_use(void **state) {
    (void)state;
    shell_ok(RECORD "operators-own inlined");
    assert_string_equal(recording_text(recording_read("t.hdt"), 5000, 9999), "a5116 f5116");
}

static void cxx_in_a_plugin_of_a_c_program_works(void **state) {
    (void)state;
    shell_ok(RECORD "calls plugins libcxx_plugin.so");
    assert_string_equal(recording_text(recording_read("t.hdt"), 7001, 7001), "a7001@8 f7001");
    shell_ok(RECORD "calls plugins libcxx_inside.so libcxx_plugin.so");
    assert_string_equal(recording_text(recording_read("t.hdt"), 7001, 7099),
                        "a7001 f7001 a7008@8 f7008");
}

static void check_allocator(const char *name, const char *size_function) {
    if (shell("command -v operators-%s", name).status != 0) {
        skip();
    }
    shell_ok(RECORD "operators-%s family", name);
    assert_string_equal(recording_text(recording_read("t.hdt"), 5000, 9999), all_operators);
    shell_ok(RECORD "operators-%s served-by %s", name, size_function);
    Recording trace = recording_read("t.hdt");
    assert_string_equal(recording_text(trace, 5000, 9999), "a5001 f5001");
    assert_string_equal(recording_text(trace, 3, 3), "a3 f3");
}

static void a_game_keeps_jemalloc(void **state) {
    (void)state;
    check_allocator("jemalloc", "sallocx");
}

static void a_game_keeps_mimalloc(void **state) {
    (void)state;
    check_allocator("mimalloc", "mi_usable_size");
}

// Huge pages may round it up at both ends.
static void assert_touched(const Event *event, uint64_t mebibytes) {
    assert_in_range(event->touched, mebibytes * MIB, (mebibytes + 4) * MIB);
}

static void large_blocks_say_how_much_was_touched(void **state) {
    (void)state;
    shell_ok(RECORD "calls large");
    Recording trace = recording_read("t.hdt");
    assert_touched(recording_find(trace, EVENT_ALLOC, 64 * MIB), 8);
    assert_touched(recording_find(trace, EVENT_ALLOC, 65 * MIB), 16);
    assert_touched(recording_find(trace, EVENT_REALLOC, 66 * MIB), 24);
    assert_touched(recording_find(trace, EVENT_ALLOC, 67 * MIB), 32);
}

static void racing_threads_keep_their_blocks_apart(void **state) {
    (void)state;
    Outcome outcome = shell(RECORD "calls race");
    assert_int_equal(outcome.status, 0);
    assert_null(strstr(outcome.err, "used again"));
    Recording trace = recording_read("t.hdt");
    size_t counts[EVENT_FREE + 1] = {0};
    uint32_t threads = 0;
    for (const Event *event = trace.events; event < trace.events + trace.count; event++) {
        counts[event->op] += event->size >= 1100;
        threads = MAX(threads, event->thread + 1);
        assert_true(event->op != EVENT_REALLOC || event->size == event->old_size + 1000);
        assert_true(event->op != EVENT_FREE || event->size < 1100 || event->size >= 2100);
    }
    assert_int_equal(counts[EVENT_ALLOC], 400000);
    assert_int_equal(counts[EVENT_REALLOC], 400000);
    assert_int_equal(counts[EVENT_FREE], 400000);
    assert_int_equal(threads, 5);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RECORD_TEST(the_malloc_family_is_exact),
        RECORD_TEST(failed_calls_are_no_events_and_keep_errno),
        RECORD_TEST(each_operator_counts_once),
        RECORD_TEST(new_calls_its_handler_and_throws),
        RECORD_TEST(a_new_that_succeeds_after_its_handler_counts_once),
        RECORD_TEST(a_games_own_operators_stay_in_use),
        RECORD_TEST(cxx_in_a_plugin_of_a_c_program_works),
        RECORD_TEST(a_game_keeps_jemalloc),
        RECORD_TEST(a_game_keeps_mimalloc),
        RECORD_TEST(large_blocks_say_how_much_was_touched),
        RECORD_TEST(racing_threads_keep_their_blocks_apart),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
