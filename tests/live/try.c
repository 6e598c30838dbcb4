#include "support/cli.h"

#include <string.h>

static json_t *saved_rows(void) {
    return member(parse_json(shell_ok("cat r.json")), "heapduel.rows");
}

static void a_launched_game_is_measured(void **state) {
    (void)state;
    write_file("start", "#!/bin/sh\necho noise; cat; echo $MALLOC_CONF >>runs\n" SUBJECTS
                        "/live_fixed 40\n");
    const char *text = shell_ok("chmod +x start; echo typed | heapduel try -n 3 -o r.json "
                                "-b 'glibc,jemalloc[MALLOC_CONF=tcache:false]' -- ./start");
    assert_null(strstr(text, "noise"));
    assert_string_equal(shell_ok("wc -l <runs; grep -c tcache runs"), "7\n3\n");
    json_t *rows = saved_rows();
    assert_near(number_at(rows, "0.peak_rss_bytes"), 42 << 20, 2 << 20);
    assert_contains(string_at(rows, "1.base.library"), "jemalloc");
    assert_true(number_at(rows, "1.cpu_vs_baseline.ratio") > 0);
    shell_ok("heapduel compare r.json r.json");
}

static void the_game_inherits_neither_memory_nor_page_mode(void **state) {
    (void)state;
    shell_ok("heapduel try -n 1 -b glibc -o r.json -- " SUBJECTS "/live_fixed");
    assert_true(number_at(saved_rows(), "0.peak_rss_bytes") < 3 << 20);
    shell_ok("heapduel try -n 1 -b glibc -- grep -qx \"$(grep THP_enabled /proc/self/status)\" "
             "/proc/self/status");
}

static void an_unproved_or_broken_run_has_no_time(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {SUBJECTS "/live_static", "statically linked"},
        {"sh -c '" SUBJECTS "/live_static; true'", "live_static"},
        {SUBJECTS "/live_own", "served by"},
        {"sh -c 'unset LD_PRELOAD; ls; true'", "drops LD_PRELOAD"},
        {"env -i ls", "drops LD_PRELOAD"},
        {"sh -c 'seq 99999 >&2; echo no map >&2; exit 3'", "no map"},
        {"sh -c 'kill -ABRT $$'", "died"},
        {"sh -c 'echo >>count; test $(wc -l <count) -lt 3'", "status 1"},
        {"sh -c 'sleep 60 &'", "left processes running"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        assert_int_equal(shell("heapduel try -n 3 -b mimalloc -o r.json -- %s", cases[i][0]).status,
                         1);
        json_t *rows = saved_rows();
        assert_contains(string_at(rows, "0.reason"), cases[i][1]);
        assert_true(json_is_null(member(rows, "0.time_ns")));
    }
    assert_int_equal(shell("heapduel try -b pool -- true").status, 2);
}

static void an_interrupt_keeps_rounds_and_leaves_no_process(void **state) {
    (void)state;
    write_file("game", "echo >>turns; test $(wc -l <turns) -lt 4 && exit\n"
                       "setsid sleep 60 & echo $! >pid; wait\n");
    shell("heapduel try -n 9 -b glibc -o r.json -- sh game & "
          "while test ! -s pid && kill -0 $!; do sleep 0.05; done; kill $!; wait $!");
    assert_int_equal(number_at(saved_rows(), "0.repetitions"), 2);
    assert_int_equal(shell("test -d /proc/$(cat pid)").status, 1);
}

#define IN_SCRATCH(test) cmocka_unit_test_setup_teardown(test, scratch_enter, scratch_leave)

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(a_launched_game_is_measured),
        IN_SCRATCH(the_game_inherits_neither_memory_nor_page_mode),
        IN_SCRATCH(an_unproved_or_broken_run_has_no_time),
        IN_SCRATCH(an_interrupt_keeps_rounds_and_leaves_no_process),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
