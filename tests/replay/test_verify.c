#include "replay/random_trace.h"
#include "support/cli.h"

static void every_backend_keeps_blocks_whole(void **state) {
    (void)state;
    for (uint32_t seed = 1; seed <= 4; seed++) {
        write_random_trace("t.csv", seed, 8000, seed % 2 == 0 ? 5 : 1);
        shell_ok("heapduel import --format csv t.csv -o t.hdt");
        json_t *all = run_rows("t.hdt --verify --cache-budget 200KiB");
        json_t *tuned = run_rows("t.hdt --verify -b 'pool[size_limit=1000]+mimalloc,zone+jemalloc,"
                                 "roheap[page_size=4K],strings[roheap=1],lru[budget=1]'");
        json_array_extend(all, tuned);
        assert_int_equal(json_array_size(all), 14);
        for (size_t i = 0; i < json_array_size(all); i++) {
            json_t *row = json_array_get(all, i);
            if (g_str_equal(string_at(row, "status"), "missing")) {
                assert_string_equal(string_at(row, "backend"), "tcmalloc");
                continue;
            }
            assert_string_equal(string_at(row, "status"), "ok");
            assert_true(number_at(row, "served_share") > 0);
        }
    }
}

static void the_example_of_an_own_strategy_serves_what_it_accepts(void **state) {
    (void)state;
    shell_ok("cp '%s' own.so", FREE_LIST);
    write_random_trace("t.csv", 9, 5000, 1);
    shell_ok("heapduel import --format csv t.csv -o t.hdt");
    assert_string_equal(string_at(run_rows("t.hdt --verify -b ./own.so+mimalloc"), "0.base.name"),
                        "mimalloc");
    import_trace(
        "t.hdt",
        "op,id,size\nalloc,1,64\nalloc,2,65\nrealloc,2,1\nrealloc,1,70\nfree,1,\nfree,2,\n");
    json_t *rows = run_rows("t.hdt --verify -b ./own.so");
    assert_near(number_at(rows, "0.served_share"), 0.5, 0);
    assert_near(number_at(rows, "0.served_byte_share"), 65.0 / 200, 1e-9);
}

static json_t *rows_with_fault(const char *fault, int status) {
    import_trace("t.hdt", "op,id,size,zeroed\n"
                          "alloc,1,1234,\nalloc,2,1234,\nalloc,3,1234,1\n"
                          "alloc,4,100,\nrealloc,4,1234,\nfree,1,,\n");
    Outcome outcome = shell("heapduel run t.hdt --verify -n 2 --memory-cap 16MiB -o r.json "
                            "-b 'glibc,%s[FAULT=%s],pool'",
                            FAULTY_MALLOC, fault);
    assert_int_equal(outcome.status, status);
    json_t *rows = member(parse_json(shell_ok("cat r.json")), "heapduel.rows");
    assert_string_equal(string_at(rows, "0.status"), "ok");
    assert_string_equal(string_at(rows, "2.status"), "ok");
    return rows;
}

static void the_verifier_finds_each_fault(void **state) {
    (void)state;
    assert_string_equal(string_at(rows_with_fault("none", 0), "1.status"), "ok");
    assert_contains(string_at(rows_with_fault("overlap", 1), "1.reason"), "overlaps");
    assert_contains(string_at(rows_with_fault("misalign", 1), "1.reason"),
                    "event 1, a block of 1234 bytes is misaligned");
    assert_contains(string_at(rows_with_fault("dirty", 1), "1.reason"), "not zeroed");
    assert_contains(string_at(rows_with_fault("forget", 1), "1.reason"), "in a resize");
}

static void a_bad_worker_costs_its_own_row_alone(void **state) {
    (void)state;
    json_t *rows = rows_with_fault("crash", 1);
    assert_string_equal(string_at(rows, "1.status"), "failed");
    assert_contains(string_at(rows, "1.reason"), "Segmentation fault");
    assert_true(json_is_null(member(rows, "1.time_ns")));
    assert_string_equal(string_at(rows_with_fault("exit", 1), "1.status"), "failed");
    assert_string_equal(string_at(rows_with_fault("refuse", 0), "1.status"), "unfit");
    rows = rows_with_fault("hog", 0);
    assert_string_equal(string_at(rows, "1.status"), "unfit");
    assert_contains(string_at(rows, "1.reason"), "16.0 MiB memory cap");
}

// The second workload's worker hangs, so the signal is sure to come in the middle of it.
static void an_interrupt_keeps_finished_rows_and_leaves_nothing_behind(void **state) {
    (void)state;
    import_trace("first.hdt", "op,id,size\nalloc,1,8\n");
    import_trace("second.hdt", "op,id,size\nalloc,1,1234\n");
    Outcome outcome =
        shell("mkdir stopped; cd stopped; echo earlier >r.json; "
              "TMPDIR=$PWD heapduel run ../first.hdt ../second.hdt -n 1 -o r.json "
              "-b '%s[FAULT=hang]' >../table.txt & "
              "until grep -qs baseline ../table.txt || ! kill -0 $!; do sleep 0.02; done; "
              "sleep 0.2; kill -TERM $!; wait $!",
              FAULTY_MALLOC);
    assert_int_equal(outcome.status, 128 + 15);
    assert_string_equal(shell_ok("ls -A stopped; cat stopped/r.json"),
                        "r.json\nr.json.partial\nearlier\n");
    json_t *rows = member(parse_json(shell_ok("cat stopped/r.json.partial")), "heapduel.rows");
    assert_int_equal(json_array_size(rows), 1);
    assert_string_equal(
        shell_ok("find /proc -maxdepth 2 -name cwd -lname '*/stopped' 2>/dev/null; true"), "");
}

static void a_library_must_prove_that_it_serves_malloc(void **state) {
    (void)state;
    import_trace("t.hdt", "op,id,size\nalloc,1,8\n");
    shell_ok("echo text >text.so; mkdir 'a b:c'; cp %s 'a b:c/m.so'; "
             "echo 'int f;' | cc -shared -xc - -o idle.so",
             FAULTY_MALLOC);
    Outcome outcome =
        shell("heapduel run t.hdt -n 1 -o r.json -b './none.so,./text.so,./idle.so,a b:c/m.so'");
    assert_int_equal(outcome.status, 1);
    json_t *rows = member(parse_json(shell_ok("cat r.json")), "heapduel.rows");
    assert_string_equal(string_at(rows, "0.status"), "missing");
    assert_string_equal(string_at(rows, "1.status"), "failed");
    assert_contains(string_at(rows, "2.reason"), "does not serve malloc");
    assert_true(json_is_null(member(rows, "2.time_ns")));
    assert_string_equal(string_at(rows, "3.status"), "ok");
    assert_true(json_is_null(member(rows, "3.vs_baseline")));
}

static void inherited_allocator_settings_do_not_reach_workers(void **state) {
    (void)state;
    import_trace("t.hdt", "op,id,size\nalloc,1,1234\n");
    shell_ok("MALLOC_CONF=abort_conf:true,nonsense:1 heapduel run t.hdt -n 1 -b jemalloc");
    assert_int_equal(
        shell("heapduel run t.hdt -n 1 -b 'jemalloc[MALLOC_CONF=abort_conf:true,nonsense:1]'")
            .status,
        1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_backend_keeps_blocks_whole),
        cmocka_unit_test(the_example_of_an_own_strategy_serves_what_it_accepts),
        cmocka_unit_test(the_verifier_finds_each_fault),
        cmocka_unit_test(a_bad_worker_costs_its_own_row_alone),
        cmocka_unit_test(an_interrupt_keeps_finished_rows_and_leaves_nothing_behind),
        cmocka_unit_test(a_library_must_prove_that_it_serves_malloc),
        cmocka_unit_test(inherited_allocator_settings_do_not_reach_workers),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
