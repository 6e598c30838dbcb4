// A plan among a report's files.
#include "fixture.h"

#include <string.h>

static const char *opening_of(const char *files) {
    return shell_ok("heapduel report %s -o out >/dev/null && "
                    "sed -n '/id=\"answer\"/,/<\\/section>/p' out/index.html | sed 's/base64,.*//'",
                    files);
}

static void a_plan_alone_gives_the_answer(void **state) {
    (void)state;
    fixture_save(fixture_plan(), "p.json");
    const char *opening = opening_of("p.json");
    assert_contains(opening, "Swap glibc for mimalloc, and use a strategy for 2 of 3 subsystems");
    assert_contains(opening, "id=\"plot-town-gains\"");
    assert_contains(opening, "high-water marks");
    const char *text = shell_ok("cat out/report.md");
    assert_contains(text, "the plan saves 52.0 ms (5.2% of the run) and needs 1.00 MiB less");
    assert_contains(text, "| shots | pool | It was measured. | 20.0 ms | 19.0 ms to 21.0 ms |");
    assert_contains(text, "| level 1 | 2.00 KiB |");
    assert_contains(shell_ok("cat out/report-plan.csv"),
                    "p.json,town,mimalloc,maps,malloc,It was measured.,,zone,slower,-3000000,");
    assert_contains(shell_ok("cat out/report-zone.csv"), "p.json,town,mimalloc,1,,2048,,");
    assert_contains(shell_ok("cat out/town-gains.svg"), "-3.00 ms with zone, not taken");
}

static void a_workload_has_one_answer(void **state) {
    (void)state;
    json_t *results = fixture_new();
    fixture_add(results, "jemalloc", 50, 100);
    fixture_save(results, "r.json");
    fixture_save(fixture_plan(), "p.json");
    const char *opening = opening_of("r.json p.json");
    assert_string_equal(opening, opening_of("p.json r.json"));
    assert_null(strstr(opening, "jemalloc"));
    assert_null(strstr(opening, "heapduel advise"));

    write_file("hand.json", "{\"format\": 1, \"base\": \"glibc\", \"subsystems\": "
                            "[{\"name\": \"shots\", \"strategy\": \"pool\"}]}");
    opening = opening_of("hand.json r.json");
    assert_contains(opening, "Not measured: glibc, with a strategy for 1 of 1");
    assert_contains(opening, "jemalloc is 2.00× faster");
    assert_contains(opening, "heapduel advise");
    assert_null(strstr(opening, "Time saved"));
}

static void a_live_run_confirms_the_base_or_not(void **state) {
    (void)state;
    static const struct {
        double mimalloc_ms;
        double jemalloc_ms;
        const char *answer;
    } cases[] = {
        {80, 100, "live.json agrees. mimalloc is 1.25× faster"},
        {80, 79.9, "too close to jemalloc"},
        {80, 50, "the live game does not confirm mimalloc"},
        {120, 100, "does not confirm mimalloc. Keep glibc"},
    };
    fixture_save(fixture_plan(), "p.json");
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        json_t *live = fixture_new();
        fixture_set(member(live, "heapduel"), "{\"kind\": \"live\"}");
        fixture_set(member(live, "heapduel.workloads.0"), "{\"program\": \"game\"}");
        fixture_add(live, "mimalloc", cases[i].mimalloc_ms, 100);
        fixture_add(live, "jemalloc", cases[i].jemalloc_ms, 100);
        fixture_save(live, "live.json");
        assert_contains(opening_of("live.json p.json"), cases[i].answer);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_plan_alone_gives_the_answer),
        cmocka_unit_test(a_workload_has_one_answer),
        cmocka_unit_test(a_live_run_confirms_the_base_or_not),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
