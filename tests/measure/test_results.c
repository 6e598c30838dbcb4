#include "support/cli.h"

static void rows_come_in_the_order_asked_for_beside_google_benchmarks(void **state) {
    (void)state;
    import_trace("'odd \"name\".hdt'", "op,id,size\nalloc,1,8\nfree,1,\n");
    const char *table = shell_ok(
        "heapduel run odd* --backends 'mimalloc, glibc,GLIBC,glibc' --repetitions 3 -o r.json");
    assert_contains(table, "baseline");
    json_t *json = parse_json(shell_ok("cat r.json"));
    assert_int_equal(number_at(json, "heapduel.format"), 1);
    assert_string_equal(string_at(json, "heapduel.rows.0.backend"), "mimalloc");
    assert_contains(string_at(json, "heapduel.rows.0.base.library"), "libmimalloc");
    assert_contains(string_at(json, "heapduel.rows.1.base.library"), "libc.so");
    assert_near(number_at(json, "heapduel.rows.0.vs_baseline.ratio"), 1, 0);
    assert_near(number_at(json, "heapduel.rows.1.vs_baseline.ratio"),
                number_at(json, "heapduel.rows.1.time_ns") /
                    number_at(json, "heapduel.rows.0.time_ns"),
                1e-4);
    // Each row has its 3 repetitions, then mean, median, deviation and variation.
    assert_int_equal(json_array_size(member(json, "benchmarks")), 4 * 7);
    assert_contains(string_at(json, "benchmarks.21.name"), "odd \"name\".hdt/glibc#2/");
    assert_string_equal(string_at(json, "benchmarks.4.aggregate_name"), "median");
    assert_near(number_at(json, "benchmarks.4.real_time"),
                number_at(json, "heapduel.rows.0.time_ns"), 0.5);
}

static void wrong_usage_exits_2_with_a_hint(void **state) {
    (void)state;
    import_trace("t.hdt", "op,id,size\nalloc,1,8\n");
    static const char *const cases[][2] = {
        {"rnu", "did you mean 'run'"},
        {"run t.hdt --backend glibc", "did you mean --backends"},
        {"run t.hdt -b mimaloc", "did you mean 'mimalloc'"},
        {"run t.hdt -b pool+zone", "no base allocator"},
        {"run t.hdt -b 'pool[size_limt=8]'", "did you mean 'size_limit'"},
        {"run t.hdt -b 'pool[size_limit=1G]'", "at most 65,536"},
        {"run t.hdt -n 0", "--repetitions"},
        {"run t.hdt --cache-budget lots", "such as 64MiB"},
        {"run t.hdt -o ./t.hdt", "would replace the input"},
        {"info", "usage: heapduel info"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        Outcome outcome = shell("heapduel %s", cases[i][0]);
        assert_int_equal(outcome.status, 2);
        assert_contains(outcome.err, cases[i][1]);
    }
}

static void a_failed_run_leaves_earlier_results_alone(void **state) {
    (void)state;
    import_trace("t.hdt", "op,id,size\nalloc,1,8\n");
    write_file("bad.hdt", "not a trace");
    write_file("kept.json", "earlier");
    assert_int_equal(shell("heapduel run t.hdt bad.hdt -b glibc -n 1 -o kept.json").status, 1);
    assert_string_equal(shell_ok("cat kept.json"), "earlier");
    json_t *partial = parse_json(shell_ok("cat kept.json.partial"));
    assert_string_equal(string_at(partial, "heapduel.rows.0.status"), "ok");
}

static void a_closed_pipe_does_not_lose_the_results(void **state) {
    (void)state;
    import_trace("t.hdt", "op,id,size\nalloc,1,8\n");
    shell("heapduel run t.hdt -b glibc -n 5 -o piped.json | true");
    assert_true(json_is_true(member(parse_json(shell_ok("cat piped.json")), "heapduel.complete")));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rows_come_in_the_order_asked_for_beside_google_benchmarks),
        cmocka_unit_test(a_closed_pipe_does_not_lose_the_results),
        cmocka_unit_test(wrong_usage_exits_2_with_a_hint),
        cmocka_unit_test(a_failed_run_leaves_earlier_results_alone),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
