#include "support/cli.h"

static const char *const trace = "op,id,size,thread,subsystem,site,key\n"
                                 "alloc,1,1000,1,boot,init,\n"
                                 "level,,,,,,town\n"
                                 "alloc,2,500,1,world,load_map,\n"
                                 "alloc,3,64,1,world,spawn,\n"
                                 "string,4,5,1,items,parse,sword\n"
                                 "string,5,5,1,items,parse,sword\n"
                                 "frame,,,,,,\n"
                                 "alloc,6,64,1,world,spawn,\n"
                                 "alloc,7,64,1,world,spawn,\n"
                                 "realloc,7,100,1,,,\n"
                                 "free,7,,1,,,\n"
                                 "free,3,,2,,,\n"
                                 "free,6,,1,,,\n"
                                 "frame,,,,,,\n"
                                 "level,,,,,,cave\n"
                                 "free,2,,1,,,\n"
                                 "alloc,8,1,1,boot,init,\n";

static void the_profile_counts_each_habit(void **state) {
    (void)state;
    import_trace("t.hdt", trace);
    json_t *info = parse_json(shell_ok("heapduel info t.hdt --json"));
    static const struct {
        const char *path;
        double value;
    } expected[] = {
        {"events", 13},
        {"allocs", 6},
        {"reallocs", 1},
        {"frees", 4},
        {"threads", 2},
        {"frames", 2},
        {"levels", 2},
        {"peak_live_bytes", 1738},
        {"subsystems.0.allocs", 4},
        {"subsystems.0.bytes", 728},
        {"subsystems.0.peak_live_bytes", 728},
        {"subsystems.0.common_sizes.0.size", 64},
        {"subsystems.0.common_sizes.0.count", 3},
        {"subsystems.0.requests_per_frame", 2},
        {"subsystems.0.most_requests_per_frame", 2},
        {"subsystems.0.lifetimes.within_frame", 2},
        {"subsystems.0.lifetimes.within_level", 1},
        {"subsystems.0.lifetimes.other", 1},
        {"subsystems.0.stack_like_share", 0.75},
        {"subsystems.0.cross_thread_frees", 1},
        {"subsystems.0.top_sites.0.requests", 3},
        {"subsystems.1.never_freed_bytes", 1001},
        {"subsystems.1.lifetimes.to_the_end", 2},
        {"subsystems.2.repeated_strings", 1},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(expected); i++) {
        print_message("%s\n", expected[i].path);
        assert_near(number_at(info, expected[i].path), expected[i].value, 0);
    }
    assert_string_equal(string_at(info, "subsystems.0.name"), "world");
    assert_contains(string_at(info, "subsystems.0.top_sites.0.name"), "spawn");
    assert_contains(shell_ok("heapduel info t.hdt"), "repeated strings: 1 of 2");
}

static void one_subsystem_can_be_duelled_alone(void **state) {
    (void)state;
    import_trace("t.hdt", trace);
    json_t *rows = run_rows("t.hdt --subsystem world --verify -b glibc,zone");
    assert_int_equal(number_at(rows, "0.peak_live_bytes"), 728);
    assert_string_equal(string_at(rows, "1.status"), "ok");
    assert_contains(shell("heapduel run t.hdt --subsystem wrld").err, "did you mean 'world'");
}

static void inferred_strings_come_with_their_caveat(void **state) {
    (void)state;
    import_trace("found.hdt", "op,id,size,key,strings_inferred\nstring,1,5,sword,yes\n");
    import_trace("named.hdt", "op,id,size,key\nstring,1,5,sword\n");
    json_t *found = parse_json(shell_ok("heapduel info found.hdt --json"));
    json_t *named = parse_json(shell_ok("heapduel info named.hdt --json"));
    assert_true(json_is_true(member(found, "strings_inferred")));
    assert_true(json_is_false(member(named, "strings_inferred")));
    assert_contains(shell_ok("heapduel info found.hdt"), "upper bound");
    assert_contains(shell_ok("heapduel run found.hdt -b glibc,strings"), "upper bound");
    assert_null(strstr(shell_ok("heapduel info named.hdt"), "upper bound"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_profile_counts_each_habit),
        cmocka_unit_test(one_subsystem_can_be_duelled_alone),
        cmocka_unit_test(inferred_strings_come_with_their_caveat),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
