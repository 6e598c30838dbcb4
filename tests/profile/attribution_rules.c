// The rules file, on text traces.
#include "support/cli.h"

#include "profile/workload.h"
#include "support/error.h"

static const char trace[] = "op,id,size,thread,subsystem,site\n"
                            "alloc,1,10,1,,boot_read\n"
                            "level,,,,,\n"
                            "realloc,1,20,1,,boot_read\n"
                            "alloc,2,100,2,,it's [odd] #*\n"
                            "alloc,3,1000,2,Big Maps,map_load\n"
                            "frame,,,,,\n"
                            "alloc,4,10000,2,,shot_fire\n"
                            "free,1,,1,,\n";

static Workload *open_with(const char *text, const char *only, GError **error) {
    g_autoptr(Rules) rules = rules_parse(text, "my.rules", error);
    return rules != NULL ? workload_open("t.hdt", &(WorkloadOptions){rules, only}, error) : NULL;
}

static void assert_kept(const char *text, const char *only, uint64_t events, uint64_t end_bytes) {
    g_autoptr(Workload) workload = open_with(text, only, NULL);
    assert_non_null(workload);
    assert_int_equal(workload->survey.events, events);
    assert_int_equal(workload->survey.live_bytes, end_bytes);
    assert_int_equal(workload->survey.count[EVENT_LEVEL] + workload->survey.count[EVENT_FRAME], 2);
}

static void leaves_out_whole_blocks_and_keeps_marks(G_GNUC_UNUSED void **state) {
    assert_kept("", NULL, 6, 11100);
    assert_kept("ignore before level 1", NULL, 3, 11100);
    assert_kept("\r\n  IGNORE before Frame 2 # start-up\r\n", NULL, 1, 10000);
    assert_kept("ignore prefix shot\nignore declared Big*", NULL, 4, 100);
    assert_kept("", "big maps", 1, 1000);
    assert_kept("subsystem all function *", "all", 5, 10100);
    assert_kept("subsystem all declared *", "all", 1, 1000);
}

static void odd_names_survive_in_the_rules(G_GNUC_UNUSED void **state) {
    g_autoptr(Workload) first = open_with("subsystem \"a 'b'\" function it*", NULL, NULL);
    assert_kept(first->subsystems.rules_text, "a 'b'", 1, 100);
    assert_kept(first->subsystems.rules_text, "shot", 1, 10000);
}

static void gives_a_declared_subsystem_a_lifetime(G_GNUC_UNUSED void **state) {
    g_autoptr(Workload) workload = open_with("lifetime 'Big Maps' level", NULL, NULL);
    for (uint32_t site = 0; site < catalog_site_count(workload->catalog); site++) {
        bool is_map = workload->survey.sites[site].bytes == 1000;
        assert_int_equal(workload->subsystems.lifetimes[site],
                         is_map ? LIFETIME_LEVEL : LIFETIME_UNDECLARED);
    }
}

static void errors_name_the_line_and_the_cause(G_GNUC_UNUSED void **state) {
    static const char *const cases[][2] = {
        {"\nsubsytem a path b", "my.rules, line 2: 'subsytem' is not a rule; did you mean"},
        {"subsystem a path", "a pattern must follow 'path'"},
        {"subsystem 'a path b", "quote"},
        {"lifetime a level b", "'b' is one word too many"},
        {"ignore before second 2,5", "'2,5' is not a number"},
        {"ignore before level 2", "leaves nothing"},
        {"format 2", "newer heapduel"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        assert_null(open_with(cases[i][0], NULL, &error));
        assert_contains(error->message, cases[i][1]);
    }
    g_autoptr(GError) error = NULL;
    assert_null(open_with("", "shoot", &error));
    assert_int_equal(error->code, ERROR_USAGE);
    assert_contains(error->message, "did you mean 'shot'");
}

static void splits_a_library_by_owners_with_different_lives(G_GNUC_UNUSED void **state) {
    generate_trace("owners.hdt", "op,id,size,site",
                   "for (i = 1; i <= 500; i++) {"
                   " print \"alloc,\" i \",64,xml::node < tiles::load\";"
                   " print \"alloc,0,64,xml::node < level::load\"; print \"free,0,,\";"
                   " print \"alloc,0,64,xml::node < level::load\"; print \"free,0,,\" }");
    g_autoptr(Workload) workload = workload_open("owners.hdt", NULL, NULL);
    assert_int_equal(workload->subsystems.names->len, 2);
    assert_contains(workload->subsystems.rules_text, "'xml for ");
}

static void a_bare_trace_is_one_subsystem(G_GNUC_UNUSED void **state) {
    import_trace("bare.hdt", "op,id,size\nalloc,1,8\nalloc,2,800\n");
    g_autoptr(Workload) workload = workload_open("bare.hdt", NULL, NULL);
    assert_int_equal(workload->subsystems.names->len, 1);
}

static int set_up(void **state) {
    int status = scratch_enter(state);
    import_trace("t.hdt", trace);
    return status;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(leaves_out_whole_blocks_and_keeps_marks),
        cmocka_unit_test(odd_names_survive_in_the_rules),
        cmocka_unit_test(gives_a_declared_subsystem_a_lifetime),
        cmocka_unit_test(errors_name_the_line_and_the_cause),
        cmocka_unit_test(splits_a_library_by_owners_with_different_lives),
        cmocka_unit_test(a_bare_trace_is_one_subsystem),
    };
    return cmocka_run_group_tests(tests, set_up, scratch_leave);
}
