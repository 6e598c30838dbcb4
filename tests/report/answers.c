// The report's words and marks follow from the numbers.
#include "fixture.h"

#include <string.h>

static const char *report_of(json_t *document) {
    fixture_save(document, "r.json");
    return shell_ok("heapduel report r.json -o out >/dev/null && cat out/report.md");
}

static void names_the_winner_its_gain_and_the_stake(void **state) {
    (void)state;
    json_t *document = fixture_new();
    fixture_add(document, "jemalloc", 80, 100);
    fixture_add(document, "mimalloc", 50, 110);
    const char *text = report_of(document);
    assert_contains(text, "**mimalloc is 2.00× faster in replay.**");
    assert_contains(text, "(between 1.98× and 2.02×)");
    assert_contains(text, "saves 50.0 ms, which is 5.0% of the recorded program's run time");
    assert_contains(text, "110 MiB, against 100 MiB");
    assert_contains(text, "the live game may rank them differently");
    assert_contains(shell_ok("cat out/index.html"), "mimalloc is 2.00× faster in replay");
}

static void keeps_the_baseline_without_a_real_gain(void **state) {
    (void)state;
    static const struct {
        double ms;
        const char *row;
        const char *workload;
        const char *answer;
    } cases[] = {
        {99, "{}", "{}", "**Keep glibc: no difference"},
        {150, "{}", "{}", "**Keep glibc: the others are slower"},
        {50, "{}", "{\"run_time_ns\": 1e11}", "**Keep glibc: too little time is at stake"},
        {50,
         "{\"vs_baseline\": {\"ratio\": 0.5, \"low\": 0, \"high\": 3e38, \"verdict\": "
         "\"inconclusive\"}}",
         "{}", "**Keep glibc: no clear difference"},
        {50, "{\"served_share\": 0.01, \"served_byte_share\": 0}", "{}", "so not ranked: pool"},
        {50, "{\"backend\": \"glibc\"}", "{}", "**Nothing to compare glibc with"},
        {50, "{\"status\": \"unfit\"}", "{}", "No result: pool (unfit)"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        json_t *document = fixture_new();
        fixture_set(fixture_add(document, "pool", cases[i].ms, 100), cases[i].row);
        fixture_set(member(document, "heapduel.workloads.0"), cases[i].workload);
        const char *text = report_of(document);
        assert_contains(text, cases[i].answer);
        assert_null(strstr(text, "faster in replay"));
    }
}

static void a_strategy_must_clearly_beat_a_system_allocator(void **state) {
    (void)state;
    json_t *document = fixture_new();
    fixture_add(document, "pool+mimalloc", 49.8, 100);
    fixture_set(fixture_add(document, "mimalloc", 50, 100), "{\"system_allocator\": true}");
    const char *text = report_of(document);
    assert_contains(text, "**mimalloc is");
    assert_contains(text, "Too close to it to rank: pool+mimalloc");
}

static void tells_what_a_gain_costs(void **state) {
    (void)state;
    json_t *document = fixture_new();
    fixture_add(document, "roheap", 25, 900);
    fixture_add(document, "pool", 80, 100);
    const char *text = report_of(document);
    assert_contains(text, "4.00× faster in replay, but needs far more memory");
    assert_contains(text, "With less memory, pool is 1.25× faster");

    document = fixture_new();
    fixture_add(document, "strings", 130, 60);
    fixture_set(fixture_add(document, "tcmalloc", 100, 50), "{\"start_up_bytes\": 6e7}");
    fixture_set(member(document, "heapduel.rows.0"), "{\"start_up_bytes\": 0}");
    assert_contains(report_of(document), "strings needs 40% less memory in replay, but is slower");
}

static void tells_where_a_workload_came_from(void **state) {
    (void)state;
    json_t *document = fixture_new();
    fixture_add(document, "pool", 50, 100);
    fixture_set(member(document, "heapduel.workloads.0"),
                "{\"kind\": \"model\", \"complete\": false, \"run_time_ns\": 0}");
    const char *text = report_of(document);
    assert_contains(text, "a model, not a real game");
    assert_contains(text, "The trace is incomplete");
    assert_contains(text, "its share of the model's run time is not known");
}

static void compares_only_within_a_file(void **state) {
    (void)state;
    fixture_save(fixture_new(), "a.json");
    json_t *document = fixture_new();
    fixture_add(document, "mimalloc", 50, 100);
    fixture_set(member(document, "heapduel.rows.0"), "{\"status\": \"missing\"}");
    fixture_save(document, "b.json");
    const char *text = shell_ok("heapduel report a.json b.json -o two && cat two/report.md");
    assert_contains(text, "town in a.json (replay of a recording)\n\n**Nothing to compare");
    assert_contains(text, "town in b.json (replay of a recording)\n\n**No comparison");
    shell_ok("test -s two/town-time.svg -a -s two/town-2-time.svg");
}

static void rings_the_best_trade_offs_and_cuts_off_outliers(void **state) {
    (void)state;
    json_t *document = fixture_new();
    fixture_add(document, "fast", 50, 100);
    fixture_add(document, "small", 120, 60);
    fixture_add(document, "huge", 90000, 90000);
    fixture_set(fixture_add(document, "idle", 10, 50),
                "{\"served_share\": 0, \"served_byte_share\": 0}");
    report_of(document);
    assert_string_equal(shell_ok("awk '!/#/ { printf $4 }' out/town-tradeoff.dat"), "01100");
    assert_contains(shell_ok("cat out/town-time.gp"), "x_unit_name = \"ms\"; x_limit = 180.0");
    assert_contains(shell_ok("cat out/town-time.svg"), "90.0 s");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_the_winner_its_gain_and_the_stake),
        cmocka_unit_test(keeps_the_baseline_without_a_real_gain),
        cmocka_unit_test(a_strategy_must_clearly_beat_a_system_allocator),
        cmocka_unit_test(tells_what_a_gain_costs),
        cmocka_unit_test(tells_where_a_workload_came_from),
        cmocka_unit_test(compares_only_within_a_file),
        cmocka_unit_test(rings_the_best_trade_offs_and_cuts_off_outliers),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
