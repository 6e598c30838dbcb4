#include "advise/worth.h"
#include "measure/contender.h"
#include "replay/zone_fit.h"
#include "support/cli.h"

static void plant(int seed, const char *path) {
    shell_ok("awk -v seed=%d -v scale=1 -v answers=answers -v fault=escape -v sites=1 "
             "-f '%s/tests/advise/planted.awk' | heapduel import - -o %s",
             seed, HEAPDUEL_SOURCE_DIR, path);
}

static json_t *advise(const char *arguments) {
    return parse_json(
        shell_ok("heapduel advise -n 1 -b glibc %s -o plan.json >&2 && cat plan.json", arguments));
}

static void the_smallest_zone_block_is_exact(void **state) {
    (void)state;
    plant(1, "t.hdt");
    json_t *plan = advise("t.hdt --memory-budget 64MiB");
    assert_true(json_is_true(member(plan, "advice.zone.fits")));
    assert_int_equal(json_array_size(member(plan, "advice.zone.levels")), 9);
    double smallest = number_at(plan, "advice.zone.smallest_bytes");
    double needed = smallest + number_at(plan, "advice.zone.outside_bytes");
    shell_ok("sed -E 's/\"size\": [0-9]+/\"size\": %.0f/' plan.json >exact.json", smallest);
    shell_ok("sed -E 's/\"size\": [0-9]+/\"size\": %.0f/' plan.json >short.json", smallest - 4096);
    json_t *rows = run_rows("t.hdt --verify -b plan.json,exact.json,short.json");
    assert_int_equal(number_at(rows, "0.escapes"), 0);
    assert_string_equal(string_at(rows, "1.status"), "ok");
    assert_string_equal(string_at(rows, "2.status"), "unfit");

    g_autofree char *tight = g_strdup_printf("t.hdt --memory-budget %.0f", needed - 1);
    plan = advise(tight);
    assert_true(json_is_false(member(plan, "advice.zone.fits")));
    assert_in_range(number_at(plan, "advice.zone.failing_frame"), 1, 241);
}

// One repetition shows no gain in time, so this advice rests on memory alone.
static void repeats_are_shared_to_save_memory(void **state) {
    (void)state;
    generate_trace("t.hdt", "op,id,size,subsystem,key",
                   "for (i = 0; i < 30000; i++) print \"string\", i, 40, \"names\", \"k\" i %% 9");
    shell_ok("cp t.hdt second.hdt");
    json_t *plan = advise("t.hdt second.hdt --aim memory");
    assert_int_equal(number_at(plan, "format"), 1);
    assert_string_equal(string_at(plan, "base"), "glibc");
    assert_string_equal(string_at(plan, "subsystems.0.strategy"), "strings");
    assert_true(number_at(plan, "subsystems.0.gain.saved_bytes") > 1e6);
    assert_string_equal(string_at(advise("t.hdt --aim speed"), "subsystems.0.strategy"), "malloc");
}

static void a_site_that_runs_on_two_threads_stays_on_malloc(void **state) {
    (void)state;
    generate_trace("t.hdt", "op,id,size,thread,site,subsystem,key",
                   "for (i = 0; i < 30000; i++) print \"string\", i, 40, 1 + (i %% 20 == 0), "
                   "i %% 10 ? \"one\" : \"both\", \"names\", \"k\"");
    json_t *plan = advise("t.hdt --aim memory");
    assert_string_equal(string_at(plan, "subsystems.0.strategy"), "strings");
    assert_int_equal(json_array_size(member(plan, "subsystems.0.except")), 1);
    assert_string_equal(string_at(plan, "subsystems.0.except.0"), "both");
}

static void a_plan_fits_another_recording_by_its_rules(void **state) {
    (void)state;
    write_file(
        "plan.json",
        "{\"format\": 1, \"base\": \"mimalloc\", \"rules\": [\"subsystem shots function fire*\"],"
        "\"subsystems\": [{\"name\": \"shots\", \"strategy\": \"Pool\", \"except\": "
        "[\"fire_rare\"],"
        "\"parameters\": {\"size_limit\": \"2KiB\", \"reserve\": {\"2048\": 4}}}]}");
    import_trace("t.hdt", "op,id,size,site\nalloc,1,2000,fire\nalloc,2,8,fire_rare\nalloc,3,8,"
                          "load\nalloc,4,8,fire_more\n");
    json_t *rows = run_rows("t.hdt --verify -b plan.json");
    assert_string_equal(string_at(rows, "0.base.name"), "mimalloc");
    assert_near(number_at(rows, "0.served_byte_share"), 2008.0 / 2024, 1e-9);
}

static void a_bad_plan_is_named_with_its_fault(void **state) {
    (void)state;
    import_trace("t.hdt", "op,id,size\nalloc,1,8\n");
    static const char *const cases[][2] = {
        {"{\"format\": 2}", "upgrade heapduel"},
        {"{\"format\": 1,\n\"base\"}", "bad.json:2"},
        {"{\"format\": 1, \"base\": \"mimaloc\", \"subsystems\": []}", "did you mean 'mimalloc'"},
        {"{\"format\": 1, \"base\": \"glibc\", \"subsystems\": [{\"name\": \"a\", \"strategy\": "
         "\"arena\"}]}",
         "bad.json: subsystems[0]: the strategy 'arena'"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        write_file("bad.json", cases[i][0]);
        Outcome outcome = shell("heapduel run t.hdt -b bad.json");
        assert_int_equal(outcome.status, 1);
        assert_contains(outcome.err, cases[i][1]);
    }
}

static void only_a_significant_gain_over_the_threshold_is_worth_it(void **state) {
    (void)state;
    Gain gain = {
        .time = {0.8, 0.7, 0.9, VERDICT_FASTER}, .baseline_ns = 1e8, .baseline_bytes = 1e8};
    Standard short_game = standard_for(AIM_BALANCED, -1, 1.9e9);
    Standard long_game = standard_for(AIM_BALANCED, -1, 2.1e9);
    Standard any_speed = standard_for(AIM_SPEED, 0, 2.1e9);
    assert_true(worth_it(&gain, &short_game, false));
    assert_false(worth_it(&gain, &long_game, false));
    assert_true(worth_it(&gain, &any_speed, false));
    gain.saved_bytes = -1.1e7;
    assert_false(worth_it(&gain, &any_speed, false));
    assert_false(worth_it(&gain, &short_game, false));
    gain.saved_bytes = 0;
    gain.time = (Comparison){0.8, 0.6, 1.01, VERDICT_INCONCLUSIVE};
    assert_false(worth_it(&gain, &any_speed, false));
    gain.saved_bytes = 5.1e6;
    assert_true(worth_it(&gain, &long_game, false));
}

// Per-frame blocks of one size, which a pool would serve too, beside one that is on no strategy.
static void import_frames(const char *path, int frame_bytes, int other_bytes) {
    generate_trace(path, "op,id,size,subsystem,thread",
                   "print \"alloc,1,%d,other,1\"; for (i = 0; i < 8; i++) { "
                   "for (j = 2; j < 2 + %d / 64; j++) print \"alloc\", j, 64, \"sparks\", 1; "
                   "while (--j >= 2) print \"free\", j, \"\", \"\", 1; print \"frame,,,,\" } "
                   "print \"free,1,,,2\"",
                   other_bytes, frame_bytes);
}

static void every_recording_must_fit_the_budget(void **state) {
    (void)state;
    import_frames("busy.hdt", 65536, 1000);
    import_frames("large.hdt", 4096, 100000);
    json_t *plan = advise("large.hdt busy.hdt --memory-budget 165536");
    assert_string_equal(string_at(plan, "subsystems.0.strategy"), "zone");
    assert_true(json_is_true(member(plan, "advice.zone.fits")));
    assert_int_equal(number_at(plan, "advice.zone.smallest_bytes"), 65536);
    plan = advise("large.hdt busy.hdt --memory-budget 165535");
    assert_true(json_is_false(member(plan, "advice.zone.fits")));
}

static void a_cache_counts_against_the_budget(void **state) {
    (void)state;
    generate_trace("t.hdt", "op,id,size,subsystem,key",
                   "for (i = 0; i < 100; i++) { print \"resource,1,100000,maps,m\" i %% 10; "
                   "print \"free,1,,,\" }");
    g_autoptr(Workload) workload = workload_open("t.hdt", NULL, NULL);
    Contender *cache = contender_parse("lru", 1000000, NULL);
    Routing *routing = contender_route(cache, workload, NULL);
    ZoneFit fit;
    assert_true(zone_fit(workload, routing, (ZoneQuestion){.budget = 500000}, &fit, NULL));
    assert_int_equal(fit.outside_bytes, 1000000);
    assert_int_not_equal(fit.failing_event, 0);
    g_array_unref(fit.levels);
    routing_free(routing);
    contender_free(cache);
}

static void a_reserve_of_the_largest_size_is_read_back(void **state) {
    (void)state;
    g_autoptr(Plan) plan = plan_new("glibc", "");
    PlanEntry *entry = plan_add(plan, "a");
    entry->on_malloc = false;
    entry->unit = (UnitSpec){.strategy = STRATEGY_POOL, .parameters[POOL_SIZE_LIMIT] = 1104};
    entry->unit.reserve[1103 / pool_step(&entry->unit)] = 5;
    g_autoptr(json_t) json = plan_json(plan);
    g_autoptr(Plan) read = plan_from_json(json, "plan.json", 0, NULL);
    assert_non_null(read);
    assert_memory_equal(((PlanEntry *)read->entries->pdata[0])->unit.reserve, entry->unit.reserve,
                        sizeof entry->unit.reserve);
}

static void a_saving_that_is_made_once_is_not_quoted_by_the_level(void **state) {
    (void)state;
    generate_trace("t.hdt", "op,id,size",
                   "for (i = 1; i < 900; i++) print \"alloc\", i, 16 + i; "
                   "for (i = 0; i < 4; i++) print \"level,,\"");
    json_t *plan = advise("t.hdt --memory-budget 1MiB");
    assert_string_equal(string_at(plan, "subsystems.0.lifetime"), "global");
    assert_string_equal(string_at(plan, "subsystems.0.gain.each"), "run");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_smallest_zone_block_is_exact),
        cmocka_unit_test(repeats_are_shared_to_save_memory),
        cmocka_unit_test(a_site_that_runs_on_two_threads_stays_on_malloc),
        cmocka_unit_test(a_plan_fits_another_recording_by_its_rules),
        cmocka_unit_test(a_bad_plan_is_named_with_its_fault),
        cmocka_unit_test(only_a_significant_gain_over_the_threshold_is_worth_it),
        cmocka_unit_test(every_recording_must_fit_the_budget),
        cmocka_unit_test(a_cache_counts_against_the_budget),
        cmocka_unit_test(a_reserve_of_the_largest_size_is_read_back),
        cmocka_unit_test(a_saving_that_is_made_once_is_not_quoted_by_the_level),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
