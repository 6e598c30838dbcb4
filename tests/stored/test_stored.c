// Files that a release wrote, which every later one must open whole. Never make them again.
#include "support/cli.h"

#define STORED "'" HEAPDUEL_SOURCE_DIR "/tests/stored'/"

static void a_format_1_plan_still_routes_its_trace(void **state) {
    (void)state;
    shell_ok("cp " STORED "format-1.hdt " STORED "plan-1.json .");
    json_t *rows = run_rows("format-1.hdt --verify -b plan-1.json");
    assert_string_equal(string_at(rows, "0.units.0.strategy"), "strings");
    assert_near(number_at(rows, "0.served_share"), 0.5, 0);
    assert_int_equal(number_at(rows, "0.peak_live_bytes"), 200064);
}

static void format_1_results_and_plans_still_report_and_compare(void **state) {
    (void)state;
    shell_ok("heapduel report " STORED "plan-1.json " STORED "results-1.json -o report");
    assert_contains(shell_ok("cat report/report-plan.csv"), "names");
    assert_contains(shell_ok("cat report/report-backends.csv"), "strings");
    shell_ok("heapduel compare " STORED "results-1.json " STORED "results-1.json");
}

static void a_newer_format_says_to_upgrade(void **state) {
    (void)state;
    for (const char *const *name = (const char *[]){"plan", "results", NULL}; *name != NULL;
         name++) {
        shell_ok("sed 's/\"format\":1/\"format\":99/' " STORED "%s-1.json >newer.json", *name);
        Outcome outcome = shell("heapduel report newer.json -o newer");
        assert_int_equal(outcome.status, 1);
        assert_contains(outcome.err, "upgrade heapduel");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_format_1_plan_still_routes_its_trace),
        cmocka_unit_test(format_1_results_and_plans_still_report_and_compare),
        cmocka_unit_test(a_newer_format_says_to_upgrade),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
