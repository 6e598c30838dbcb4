#include "support/cli.h"

static const char *const scenes[] = {"level-load", "bullet-churn", "table-ingest", "asset-stream",
                                     "campaign"};

static const char *checksum(const char *build, const char *scene, int seed, double scale) {
    return shell_ok("'" MODEL "%s' %s --seed %d --scale %g", build, scene, seed, scale);
}

static void every_strategy_does_the_same_work(void **state) {
    (void)state;
    static const char *const builds[] = {"-malloc", "-roheap",  "-pool",
                                         "-zone",   "-strings", "-lru"};
    for (size_t scene = 0; scene < G_N_ELEMENTS(scenes); scene++) {
        const char *expected = checksum("", scenes[scene], 7, 0.35);
        for (size_t build = 0; build < G_N_ELEMENTS(builds); build++) {
            assert_string_equal(checksum(builds[build], scenes[scene], 7, 0.35), expected);
        }
    }
}

static void a_cache_that_evicts_does_the_same_work(void **state) {
    (void)state;
    assert_string_equal(checksum("-lru", "asset-stream", 1, 1.5),
                        checksum("", "asset-stream", 1, 1.5));
}

static void seed_and_scale_change_the_work(void **state) {
    (void)state;
    for (size_t i = 0; i < G_N_ELEMENTS(scenes); i++) {
        const char *first = checksum("", scenes[i], 1, 0.1);
        assert_string_not_equal(checksum("", scenes[i], 2, 0.1), first);
        assert_string_not_equal(checksum("", scenes[i], 1, 0.2), first);
    }
}

static void a_recording_holds_the_annotations(void **state) {
    (void)state;
    shell_ok("heapduel record -o campaign.hdt -- '" MODEL "' campaign --scale 0.1");
    json_t *info = parse_json(shell_ok("heapduel info --json campaign.hdt"));
    assert_int_equal(number_at(info, "levels"), 2);
    assert_int_equal(number_at(info, "frames"), 70 + 1 + 70);
    assert_int_equal(number_at(info, "strings"), 250 * 70);
    assert_int_equal(number_at(info, "resources"), 2 * 64);
    assert_contains(shell_ok("heapduel info campaign.hdt"), "particles");
}

// The bundled traces go stale when a scene changes.
static void the_bundled_traces_are_of_this_game(void **state) {
    (void)state;
    static const char *const counts[] = {"events", "frames", "levels", "strings", "resources"};
    for (size_t i = 0; i < G_N_ELEMENTS(scenes); i++) {
        shell_ok("heapduel record -o fresh-%zu.hdt -- '" MODEL "' %s", i, scenes[i]);
        json_t *fresh = parse_json(shell_ok("heapduel info --json fresh-%zu.hdt", i));
        json_t *bundled = parse_json(shell_ok("heapduel info --json %s", scenes[i]));
        for (size_t count = 0; count < G_N_ELEMENTS(counts); count++) {
            assert_int_equal(number_at(fresh, counts[count]), number_at(bundled, counts[count]));
        }
    }
}

static void bad_arguments_are_named(void **state) {
    (void)state;
    static const char *const cases[][2] = {{"", "scenes: level-load"},
                                           {"levels", "'levels' is not a scene"},
                                           {"campaign --seed -1", "'-1' is not a seed"},
                                           {"campaign --scale 0", "'0' is not a scale"},
                                           {"campaign --scale nan", "'nan' is not a scale"},
                                           {"campaign --scale 1,5", "'1,5' is not a scale"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        Outcome outcome = shell("'" MODEL "' %s", cases[i][0]);
        assert_int_equal(outcome.status, 2);
        assert_contains(outcome.err, cases[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_strategy_does_the_same_work),
        cmocka_unit_test(a_cache_that_evicts_does_the_same_work),
        cmocka_unit_test(seed_and_scale_change_the_work),
        cmocka_unit_test(a_recording_holds_the_annotations),
        cmocka_unit_test(the_bundled_traces_are_of_this_game),
        cmocka_unit_test(bad_arguments_are_named),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
