// How the recorded processes start and end, and recording part of a run.
#include "record/recording.h"

#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

static Recording assert_blocks(const char *pattern, size_t count, bool complete) {
    Recording trace = recording_read(pattern);
    assert_int_equal(recording_count(trace, EVENT_ALLOC, 777), count);
    assert_int_equal(recording_count(trace, EVENT_FREE, 777), count);
    assert_int_equal(trace.header->incomplete == NULL, complete);
    return trace;
}

static void a_launchers_busiest_process_gets_the_name(void **state) {
    (void)state;
    write_file("start", "lives blocks 3000\nlives blocks 1\n(exec lives blocks 90000)\nexit 7\n");
    Outcome outcome = shell("chmod +x start && " RECORD "./start");
    assert_int_equal(outcome.status, 7);
    assert_blocks("t.hdt", 90000, true);
    assert_blocks("t.lives.*.hdt", 3000, true);
    assert_contains(outcome.err, "t.lives.");
    assert_string_equal(shell_ok("ls -A | wc -l"), "3\n");
}

static void a_game_that_outlives_its_launcher_is_recorded(void **state) {
    (void)state;
    shell_ok(RECORD "bash -c '(sleep 2.5; lives blocks 50000) &'");
    assert_blocks("t.hdt", 50000, true);
}

static void an_idle_leftover_is_not_waited_for(void **state) {
    (void)state;
    shell_ok(RECORD "sh -c 'lives steps a >&- 2>&- & echo $! >pid; lives blocks 500000' && "
                    "kill $(cat pid)");
    assert_blocks("t.hdt", 500000, true);
}

static void forking_beside_a_busy_thread_gives_each_process_its_events(void **state) {
    (void)state;
    shell_ok(RECORD "lives forks");
    assert_int_equal(recording_count(assert_blocks("t.hdt", 600000, true), EVENT_ALLOC, 778), 0);
    Recording child = assert_blocks("t.lives.*.hdt", 0, true);
    assert_int_equal(child.count, 2 * 500000);
    assert_contains(recording_stack(child, child.events), "forks");
}

static void a_kill_or_crash_keeps_every_event(void **state) {
    (void)state;
    static const int signals[] = {SIGKILL, SIGSEGV, SIGABRT};
    for (size_t i = 0; i < G_N_ELEMENTS(signals); i++) {
        assert_int_equal(shell("ulimit -c 0; " RECORD "lives blocks 200001 %d", signals[i]).status,
                         128 + signals[i]);
        assert_blocks("t.hdt", 200001, false);
    }
    shell_ok(RECORD "sh -c 'lives blocks 200002 9; true'");
    assert_blocks("t.hdt", 200002, false);
}

static void ctrl_c_and_kill_end_the_game_and_keep_its_trace(void **state) {
    (void)state;
    assert_int_equal(
        shell("set -m; " RECORD "lives steps a & await a.done; kill -INT -$!; wait $!").status,
        128 + SIGINT);
    assert_blocks("t.hdt", 1000, false);
    assert_int_equal(
        shell("rm t.hdt; " RECORD "lives steps b & await b.done; kill $!; wait $!").status,
        128 + SIGTERM);
    assert_blocks("t.hdt", 1000, false);
}

static void a_game_that_handles_ctrl_c_gets_it_once(void **state) {
    (void)state;
    // The collector is held up, so that a second signal could not merge with the first.
    Outcome outcome =
        shell("set -m; " RECORD "lives interrupted & set +m; await started; kill -STOP $!; "
              "kill -INT -$!; await interrupted; kill -CONT $!; sleep 0.1; touch go; wait $!");
    assert_int_equal(outcome.status, 1);
    assert_blocks("t.hdt", 1000, true);
}

static void a_pipe_gets_the_busiest_trace(void **state) {
    (void)state;
    shell_ok(
        "heapduel record -o /dev/stdout sh -c 'lives blocks 900; lives blocks 800' | cat >t.hdt");
    assert_blocks("t.hdt", 900, true);
    assert_contains(shell("heapduel record -o /dev/full lives blocks 1").err, "No space left");
}

static void closing_all_descriptors_loses_nothing(void **state) {
    (void)state;
    assert_string_equal(shell_ok(RECORD "lives closes && cat own"), "xxxxxxxxxxxxxxxxxxxx");
    assert_blocks("t.hdt", 301000, true);
}

static void the_game_sees_its_usual_surroundings(void **state) {
    (void)state;
    write_file("look",
               "ls /proc/self/fd; grep -E 'Sig(Blk|Ign)' /proc/self/status; ulimit -n; cat\n"
               "env | grep -v -e ^LD_PRELOAD= -e ^_= | sort\n");
    const char *setting = "trap '' HUP PIPE; exec 7<look; export DEBUGINFOD_URLS=; echo input |";
    assert_string_equal(shell_ok("%s " RECORD "sh look", setting), shell_ok("%s sh look", setting));
}

static void the_game_waits_for_a_slow_collector(void **state) {
    (void)state;
    shell_ok(RECORD "lives flood & await started; kill -STOP $!; touch go; sleep 0.2; "
                    "test ! -e finished; early=$?; kill -CONT $!; wait $! && exit $early");
    assert_blocks("t.hdt", 1000000, true);
}

static void the_game_goes_on_when_the_collector_dies(void **state) {
    (void)state;
    shell_ok("TMPDIR=$PWD " RECORD "lives flood & await started; kill -KILL $!; touch go; "
             "await finished; gone() { ! compgen -G 'heapduel-*'; }; eventually gone");
    int nameless = open(".", O_TMPFILE | O_RDWR, 0600);
    if (nameless >= 0) {
        close(nameless);
        assert_string_equal(shell_ok("ls -A"), "finished\ngo\nstarted\n");
    }
}

static void a_full_disk_leaves_a_readable_trace_and_an_error(void **state) {
    (void)state;
    Outcome outcome = shell("ulimit -f 2500; " RECORD "lives noise");
    assert_int_equal(outcome.status, 1);
    assert_contains(outcome.err, "t.hdt holds the trace up to there");
    shell_ok("rm finished");
    Recording trace = recording_read("t.hdt");
    assert_in_range(trace.count, 1, 5999999);
    assert_non_null(trace.header->incomplete);

    shell("rm t.hdt; ulimit -f 8; " RECORD "lives noise");
    assert_in_range(recording_read("t.hdt").count, 1, trace.count);

    write_file("t.hdt", "earlier");
    assert_contains(shell("ulimit -f 2500; " RECORD "lives noise").err, "t.partial.hdt holds");
    assert_string_equal(shell_ok("cat t.hdt"), "earlier");
}

static void signals_start_and_stop_a_recording(void **state) {
    (void)state;
    shell_ok(RECORD "--on-signal lives steps a b c 2>log & await a.done; kill -USR1 $!; "
                    "eventually grep -q ': recording$' log; touch a.go; await b.done; "
                    "kill -USR1 $!; await t.hdt; touch b.go c.go; wait $!");
    Recording trace = assert_blocks("t.hdt", 0, false);
    assert_int_equal(recording_count(trace, EVENT_ALLOC, 778), 1000);
    // The free of an earlier block is dropped, and its realloc is an alloc.
    assert_string_equal(recording_text(trace, 0, 100), "a55");
    assert_string_equal(recording_text(trace, 779, UINT64_MAX), "a7780");
}

static void a_delay_and_a_duration_bound_a_recording(void **state) {
    (void)state;
    Outcome outcome = shell(RECORD "--delay 1000 lives blocks 1");
    assert_int_equal(outcome.status, 1);
    assert_contains(outcome.err, "ended before recording began");
    shell_ok(RECORD "--duration 1 lives steps a b & await t.hdt; touch a.go b.go; wait $!");
    Recording trace = recording_read("t.hdt");
    assert_int_equal(recording_count(trace, EVENT_ALLOC, 778), 0);
    assert_in_range(trace.header->run_time_us, 1, 1000000);
    assert_non_null(trace.header->incomplete);
}

static void heapduel_works_from_a_folder_with_a_space(void **state) {
    (void)state;
    shell_ok("mkdir -p 'my tools/lib' 't m p' && cp '%s/heapduel' 'my tools' && "
             "cp -r '%s/lib/heapduel' 'my tools/lib' && "
             "TMPDIR=\"$PWD/t m p\" 'my tools/heapduel' record lives blocks 5",
             HEAPDUEL_BUILD_DIR, HEAPDUEL_BUILD_DIR);
    assert_blocks("lives.hdt", 5, true);
}

static void an_exit_from_a_signal_handler_does_not_hang(void **state) {
    (void)state;
    assert_int_equal(shell("timeout 60 " RECORD "lives exits-in-handler").status, SIGSEGV);
    assert_contains(assert_blocks("t.hdt", 1000, false).header->incomplete, "signal handler");
}

static void a_quick_exit_is_an_orderly_end(void **state) {
    (void)state;
    shell_ok(RECORD "sh -c 'lives exits-quickly 5000; true'");
    assert_blocks("t.hdt", 5000, true);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RECORD_TEST(a_launchers_busiest_process_gets_the_name),
        RECORD_TEST(a_game_that_outlives_its_launcher_is_recorded),
        RECORD_TEST(an_idle_leftover_is_not_waited_for),
        RECORD_TEST(forking_beside_a_busy_thread_gives_each_process_its_events),
        RECORD_TEST(a_kill_or_crash_keeps_every_event),
        RECORD_TEST(ctrl_c_and_kill_end_the_game_and_keep_its_trace),
        RECORD_TEST(a_game_that_handles_ctrl_c_gets_it_once),
        RECORD_TEST(a_pipe_gets_the_busiest_trace),
        RECORD_TEST(closing_all_descriptors_loses_nothing),
        RECORD_TEST(the_game_sees_its_usual_surroundings),
        RECORD_TEST(the_game_waits_for_a_slow_collector),
        RECORD_TEST(the_game_goes_on_when_the_collector_dies),
        RECORD_TEST(a_full_disk_leaves_a_readable_trace_and_an_error),
        RECORD_TEST(signals_start_and_stop_a_recording),
        RECORD_TEST(a_delay_and_a_duration_bound_a_recording),
        RECORD_TEST(heapduel_works_from_a_folder_with_a_space),
        RECORD_TEST(an_exit_from_a_signal_handler_does_not_hang),
        RECORD_TEST(a_quick_exit_is_an_orderly_end),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
