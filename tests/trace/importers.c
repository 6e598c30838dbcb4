// Android's and heaptrack's files, through `heapduel import`.
#include "trace/traces.h"

static const char *import(const char *format, const char *path) {
    return shell_ok("heapduel import --format %s '%s' -o t.hdt 2>&1", format, path);
}

static void android_calls_count_as_the_c_library_means_them(void **state) {
    (void)state;
    write_file("a.txt", "7: malloc 0xa0 10 5000000 5000100\r\n"
                        "7: malloc 0x0 99\n"
                        "7: calloc 0xb0 3 4\n"
                        "9: memalign 0xc0 48 5\n"
                        "9: realloc 0xd0 0x0 6\n"
                        "9: realloc 0xe0 0xa0 20\n"
                        "9: realloc 0x0 0xe0 999\n"
                        "9: free 0x0\n"
                        "9: thread_done 0x0\n\n"
                        "7: realloc 0x0 0xe0 0 7500000 7500100");
    import("android", "a.txt");
    assert_string_equal(rows_of("t.hdt", "1-5,7,8"),
                        "alloc,1,10,,,1,0 alloc,2,12,,1,1,0 alloc,3,5,64,,2,0 alloc,4,6,,,2,0 "
                        "realloc,1,20,,,2,0 free,1,,,,1,2500\n");
}

static void missed_calls_are_mended_and_counted(void **state) {
    (void)state;
    write_file("a.txt", "1: free 0x10\n1: realloc 0x20 0x30 8\n1: malloc 0x20 9\n1: mal");
    const char *said = import("android", "a.txt");
    assert_contains(said, "never allocated, left out: 2");
    assert_contains(said, "still live: 1");
    assert_string_equal(rows_of("t.hdt", "1-3,13"),
                        "alloc,1,8,the imported file is cut short free,1,, alloc,1,9,\n");
}

static void the_real_android_trace_gives_its_counts(void **state) {
    (void)state;
    import("android", outside_data("android/surfaceflinger.zip"));
    g_autoptr(TraceReader) reader = open_trace("t.hdt");
    uint64_t counts[EVENT_LEVEL + 1] = {0};
    uint64_t zeroed = 0;
    uint64_t live = 0;
    uint64_t peak = 0;
    uint32_t threads = 0;
    for (Event event; trace_reader_read(reader, &event, 1, NULL) == 1;) {
        counts[event.op]++;
        zeroed += event.op == EVENT_ALLOC && event.zeroed;
        live = event.op == EVENT_FREE ? live - event.size : live - event.old_size + event.size;
        peak = MAX(peak, live);
        threads = MAX(threads, event.thread + 1);
    }
    assert_int_equal(counts[EVENT_ALLOC], 1142990 + 44229 + 8073);
    assert_int_equal(zeroed, 44229);
    assert_int_equal(counts[EVENT_REALLOC], 73781 - 8073);
    assert_int_equal(counts[EVENT_FREE], 1194239 - 2514);
    assert_int_equal(counts[EVENT_ALLOC] - counts[EVENT_FREE], 3567);
    assert_int_equal(threads, 15);
    assert_int_equal(peak, 2063697);
    assert_int_equal(live, 1516677);
}

static const char heaptrack_text[] = "v 10400 3\nx c /old/my game\nX game -c one\n+ two\nI 1000 5\n"
                                     "m 1 -\nm 1 x 1000 0 100\nm 9 /old/a.so 5000 0 10 80 20\n"
                                     "t 100f 0\nt 508f 1\n+ 40 2 a0\nc 2\n"
                                     "m 1 -\nm 9 /old/b.so 5000 0 100\n"
                                     "t 508f 1\n+ 8 3 b0\n- a0\nR 12\nc a\n";

static void heaptrack_keeps_stacks_and_modules(void **state) {
    (void)state;
    write_file("h", heaptrack_text);
    shell_ok("gzip -kf h && zstd -qf h");
    const char *const paths[] = {"h", "h.gz", "h.zst"};
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++) {
        assert_contains(import("heaptrack", paths[i]), "whose frames have no names: 3");
        assert_string_equal(rows_of("t.hdt", "1-3,8,11"),
                            "alloc,1,64,0,#1 @1 [a.so+0x90] < @2 [my game+0x10] "
                            "alloc,2,8,2000,#2 @3 [b.so+0x90] < @2 free,1,,10000,\n");
    }
    shell_ok("printf -- '- b' >> h");
    assert_contains(import("heaptrack", "h"), "cut short");
    assert_string_equal(rows_of("t.hdt", "1"), "alloc alloc free\n");
}

static void a_real_heaptrack_recording_is_exact_and_named(void **state) {
    (void)state;
    if (shell("heaptrack --help | grep -q -- --raw").status != 0) {
        skip();
    }
    write_file("game.c", "#include <stdlib.h>\n"
                         "void spawn_bullet(void) {\n"
                         "    free(malloc(12345));\n"
                         "}\n"
                         "int main(void) { for (int i = 0; i < 100; i++) spawn_bullet(); }\n");
    shell_ok("cc -g -fno-builtin game.c -o game && heaptrack --raw -o real ./game");
    shell_ok("heapduel import --format heaptrack real.raw.* -o t.hdt");
    assert_string_equal(shell_ok("heapduel export t.hdt | grep -c '^alloc,[0-9]*,12345,'"),
                        "100\n");
    shell_ok("heapduel export t.hdt | grep 'spawn_bullet (.*game.c:3) .game+0x.* main (.*:5)'");

    shell_ok("echo 'int more(void) { return 1; }' | cat - game.c > new.c && cc -g new.c -o game");
    shell_ok("heapduel import --format heaptrack real.raw.* -o t.hdt");
    assert_int_equal(shell("heapduel export t.hdt | grep -E 'spawn_bullet|new[.]c'").status, 1);
}

static void other_files_are_refused(void **state) {
    (void)state;
    static const char *const cases[][3] = {
        {"android", "", "is empty"},
        {"android", "1: free 0x0\n", "holds no allocations"},
        {"android", "1: malloc 0x10 8\n1: malloc 0x20\n", "line 2: '1: malloc 0x20' is not"},
        {"android", "1: calloc 0x10 4294967296 4294967296\n", "line 1: a limit is passed"},
        {"heaptrack", "op,id,size\n", "line 1: 'op,id,size' is not"},
        {"heaptrack", "v 10400 3\ns 4 main\n", "heaptrack --raw GAME"},
        {"heaptrack", "v 10400 3\n+ 8 1 a0\n", "line 2"},
        {"heaptrack", "v 20000 4\n", "newer file version"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        write_file("bad", cases[i][1]);
        g_autofree char *arguments = g_strdup_printf("--format %s bad", cases[i][0]);
        assert_import_fails(arguments, cases[i][2]);
    }
    shell_ok("printf '1: free\\0\\0 0x10\\n' > bad");
    assert_import_fails("--format android bad", "line 1");
    assert_import_fails("--format android .", "Is a directory");
    shell_ok("seq -f '1: malloc %%.0f 8' 99999 | zstd -q | head -c -9 > bad");
    assert_import_fails("--format android bad", "cannot read bad");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(android_calls_count_as_the_c_library_means_them),
        cmocka_unit_test(missed_calls_are_mended_and_counted),
        cmocka_unit_test(the_real_android_trace_gives_its_counts),
        cmocka_unit_test(heaptrack_keeps_stacks_and_modules),
        cmocka_unit_test(a_real_heaptrack_recording_is_exact_and_named),
        cmocka_unit_test(other_files_are_refused),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
