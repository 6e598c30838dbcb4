// heapduel/annotate.h, under the recorder, as a text trace and with nobody listening.
#include "annotate/games.h"

#include <string.h>

#define CC C_COMPILER " -std=c11"
#define CXX CXX_COMPILER " -std=c++11 -x c++"
#define IMPORT "heapduel import --format csv heapduel-trace.csv -o t.hdt"

static const char *const engine_story =
    "[town, \"old\"\nquarter] a101<world:level> a102@16<world:level> a103<=sparks, \"hot\":temp> "
    "a104<=sparks, \"hot\":temp> f104 f103 r105 a106<world:level> s6#0<world:level> f6 f106 f105 "
    "f102 s6#0 f6 s6#1 f6 R500#0 R500#0 f500 | f500 |";

static void every_byte_counts_once_however_the_game_is_linked(void **state) {
    (void)state;
    static const char *const builds[] = {"-fPIE -pie -o game", "-fno-pie -no-pie -o game"};
    for (size_t i = 0; i < G_N_ELEMENTS(builds); i++) {
        build_game(CC, "engine.c", builds[i]);
        shell_ok("./game && " RECORD "./game");
        assert_story("t.hdt", 0, UINT64_MAX, engine_story);
    }
    Recording trace = recording_read("t.hdt");
    assert_true(g_str_has_prefix(recording_stack(trace, recording_find(trace, EVENT_ALLOC, 101)),
                                 "game:push "));
    assert_false(trace.header->strings_inferred);
    assert_null(strstr(shell_ok("heapduel export t.hdt"), "ecret"));
}

static void a_plugin_is_heard(void **state) {
    (void)state;
    build_game(CC, "engine.c", "-DPLUGIN -shared -fPIC -Wl,--no-undefined -o engine.so");
    build_game(C_COMPILER, "presenter.c", "-o game");
    shell_ok(RECORD "./game plugin ./engine.so play");
    assert_story("t.hdt", 101, 106, engine_story);
}

static void the_text_trace_tells_the_same(void **state) {
    (void)state;
    static const char *const compilers[] = {CC, CXX};
    for (size_t i = 0; i < G_N_ELEMENTS(compilers); i++) {
        build_game(compilers[i], "engine.c", "-DHD_ANNOTATE_TEXT -pthread -o game");
        shell_ok("./game && ! grep ecret heapduel-trace.csv && " IMPORT);
        assert_story("t.hdt", 0, UINT64_MAX, engine_story);
    }
    Outcome outcome = shell("rm heapduel-trace.csv; mkdir heapduel-trace.csv; ./game");
    assert_int_equal(outcome.status, 0);
    assert_string_equal(outcome.err, "heapduel: the text trace ends here: Is a directory\n");
}

static void it_compiles_away_and_the_work_stays(void **state) {
    (void)state;
    build_game(CXX, "threads.cpp", "-DHD_ANNOTATE_OFF -c -o threads.o");
    build_game(CC, "engine.c", "-DHD_ANNOTATE_OFF -DHD_ANNOTATE_TEXT -o game");
    shell_ok("! nm game threads.o | grep -E 'hd_|getauxval' && " RECORD "./game");
    assert_story("t.hdt", 0, UINT64_MAX, "a9000 a9000 r9001 f9001 f9000 a7 f7 a7 f7 a500 f500");
}

static void it_compiles_for_windows(void **state) {
    (void)state;
    if (shell("command -v x86_64-w64-mingw32-g++").status != 0) {
        skip();
    }
    build_game("x86_64-w64-mingw32-gcc -std=c11", "engine.c", "-DHD_ANNOTATE_TEXT -o text.exe");
    build_game("x86_64-w64-mingw32-g++ -x c++", "engine.c", "-DHD_ANNOTATE_TEXT -c -o text.o");
    build_game("x86_64-w64-mingw32-gcc -std=c11", "engine.c", "-o silent.exe");
}

static void assert_churn(void) {
    Recording trace = recording_read("t.hdt");
    for (uint64_t size = 1001; size <= 1002; size++) {
        assert_int_equal(recording_count(trace, EVENT_ALLOC, size), 2000);
        assert_int_equal(recording_count(trace, EVENT_REALLOC, 2 * size), 2000);
        assert_int_equal(recording_count(trace, EVENT_FREE, 2 * size), 2000);
    }
    for (const Event *event = trace.events; event < trace.events + trace.count; event++) {
        if (event->size == 1001 || event->size == 1002) {
            uint32_t name = catalog_site(trace.catalog, event->site).subsystem;
            assert_string_equal(catalog_name(trace.catalog, name),
                                event->size == 1001 ? "other" : "main");
        }
    }
}

static void scopes_are_per_thread_and_survive_exceptions_and_a_late_start(void **state) {
    (void)state;
    build_game(CXX, "threads.cpp", "-pthread -o game");
    shell_ok(RECORD "./game churn");
    assert_churn();
    shell_ok(RECORD "./game unwind");
    assert_story(
        "t.hdt", 3001, 3009,
        "a3001<outer:level> f3001 a3002<inner:> f3002 a3003 f3003 a3004<outer:level> f3004");
    shell_ok(RECORD
             "--on-signal ./game late 2>log & await ready; kill -USR1 $!; "
             "until grep -q 'recording$' log; do sleep 0.01; done; touch recording; wait $!");
    assert_story("t.hdt", 3001, 3009, "a3005<early:global> f3005");
}

static void the_text_trace_is_thread_safe(void **state) {
    (void)state;
    build_game(CXX, "threads.cpp", "-DHD_ANNOTATE_TEXT -pthread -o game");
    shell_ok("./game churn && " IMPORT);
    assert_churn();
}

static void the_manual_is_right(void **state) {
    (void)state;
    shell_ok(
        "top='" SOURCE_DIR "'; ln -s \"$top/harness/record/include\" include; "
        "awk '/^```/ { file = $0 == \"```c\" ? \"game.c\" : $0 == \"```sh\" ? \"steps\" (++n) : "
        "\"\"; next } file { print > file }' \"$top/docs/annotating.md\"");
    for (int steps = 1; steps <= 2; steps++) {
        assert_contains(shell_ok("set -e; rm -f game.hdt; . ./steps%d", steps), "particles");
        json_t *info = parse_json(shell_ok("heapduel info game.hdt --json"));
        assert_int_equal(number_at(info, "events"), 2 * (600 + 1));
        assert_int_equal(number_at(info, "frames"), 60);
        assert_int_equal(number_at(info, "levels"), 1);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RECORD_TEST(every_byte_counts_once_however_the_game_is_linked),
        RECORD_TEST(a_plugin_is_heard),
        RECORD_TEST(the_text_trace_tells_the_same),
        RECORD_TEST(it_compiles_away_and_the_work_stays),
        RECORD_TEST(it_compiles_for_windows),
        RECORD_TEST(scopes_are_per_thread_and_survive_exceptions_and_a_late_start),
        RECORD_TEST(the_text_trace_is_thread_safe),
        RECORD_TEST(the_manual_is_right),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
