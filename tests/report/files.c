// What `report` leaves in its folder, on good input and on bad.
#include "fixture.h"

#include <string.h>

static const char *const FINGERPRINT = "find out | sort; find out -type f | sort | xargs cksum";

static void save_pair(void) {
    json_t *document = fixture_new();
    fixture_add(document, "mimalloc", 50, 110);
    fixture_save(document, "r.json");
}

static void reports_what_run_measured(void **state) {
    (void)state;
    shell_ok("heapduel record -o ls.hdt -- ls -l /usr && "
             "heapduel run ls.hdt --backends glibc,pool -n 2 -o r.json");
    assert_string_equal(shell_ok("heapduel report r.json -o new/out"), "new/out/index.html\n");
    shell_ok("for plot in time tradeoff fragmentation footprint waste; do "
             "test -s new/out/ls-$plot.png || exit; done");
    g_autofree char *row =
        g_strdup_printf("r.json,ls.hdt,recording,pool,ok,%.15g,",
                        number_at(parse_json(shell_ok("cat r.json")), "heapduel.rows.1.time_ns"));
    assert_contains(shell_ok("cat new/out/report-backends.csv"), row);
}

static void each_script_draws_its_plot_again(void **state) {
    (void)state;
    save_pair();
    shell_ok("heapduel report r.json -o out && mkdir again && cp out/*.gp out/*.dat again");
    // In an ASCII locale, gnuplot warns about the degree sign whatever the script holds.
    assert_string_equal(shell_ok("export LC_ALL=C.UTF-8 && "
                                 "cd again && for script in *.gp; do gnuplot -d $script 2>&1 && "
                                 "test -s ${script%%.gp}.png || exit; done; ls *.svg | wc -l"),
                        "7\n");
    shell_ok("cd again && for svg in *.svg; do "
             "diff <(grep -o '>[^<]*</' $svg) <(grep -o '>[^<]*</' ../out/$svg) || exit; done");
    assert_contains(shell_ok("cat again/town-footprint.svg"), "harbour");
}

static void a_backend_keeps_its_colour(void **state) {
    (void)state;
    static const char *const orders[][2] = {{"one", "two"}, {"two", "one"}};
    for (int i = 0; i < 2; i++) {
        json_t *document = fixture_new();
        fixture_add(document, orders[i][0], 50, 100);
        fixture_add(document, orders[i][1], 50, 100);
        fixture_save(document, orders[i][0]);
    }
    shell_ok("heapduel report one two -o out");
    const char *pairs = "grep -ho '#[0-9A-F]*\"></i>[a-z]*</th>' out/index.html | sort -u";
    assert_string_equal(shell_ok("%s | wc -l", pairs), "3\n");
    assert_string_equal(shell_ok("%s | cut -c-7 | uniq | wc -l", pairs), "3\n");
}

static void names_stay_text(void **state) {
    (void)state;
    fixture_save(fixture_with_odd_names(), "r.json");
    shell_ok("heapduel report r.json -o out");
    assert_string_equal(shell_ok("find . -name ran; ls"), "out\nr.json\n");
    const char *svg = shell_ok("cat out/*-time.svg");
    assert_contains(svg, ">\"1`touch ran`\\<");
    assert_contains(svg, ">a_b^c@d{e}&amp;~%s%n<");
    assert_null(strstr(shell_ok("cat out/index.html out/*.svg"), "<script>odd"));
    assert_contains(shell_ok("cat out/report.md"), "| a\\|b \\[c\\](d) 剣 |");
    assert_contains(shell_ok("cat out/report-backends.csv"), ",\"'=1+1,\"\"x\"\"\",ok,");
}

static void names_in_a_plan_stay_text(void **state) {
    (void)state;
    fixture_save(fixture_plan_with_odd_names(), "p.json");
    shell_ok("heapduel report p.json -o out");
    assert_string_equal(shell_ok("find . -name ran; ls"), "out\np.json\n");
    assert_contains(shell_ok("cat out/*-gains.svg"), ">\"1`touch ran`\\<");
    assert_contains(shell_ok("cat out/*-gains.svg"), " with `>ran`, not taken<");
    assert_null(strstr(shell_ok("cat out/index.html out/*.svg out/*.md"), "<script>odd"));
    assert_contains(shell_ok("cat out/report.md"), "| a\\|b \\[c\\](d) 剣 |");
    assert_contains(shell_ok("cat out/report-plan.csv"), ",\"'=1+1,\"\"x\"\"\",malloc,");
}

static void a_failure_changes_nothing(void **state) {
    (void)state;
    static const char *const failures[][2] = {
        {"PATH=/nowhere $(command -v heapduel) report r.json", "install gnuplot-nox"},
        {"PATH=$PWD/broken:$PATH heapduel report r.json", "failed: no cairo"},
        {"PATH=$PWD/idle:$PATH heapduel report r.json", "gnuplot did not finish"},
        {"heapduel report r.json absent.json", "absent.json"},
        {"head -c 99 r.json > cut.json; heapduel report cut.json", "cut.json:1"},
        {"echo {} > other.json; heapduel report other.json", "not a heapduel results file"},
        {"sed 's/\"format\": 1/\"format\": 99/' r.json > new.json; heapduel report new.json",
         "upgrade heapduel"},
        {"echo '{\"format\": 99, \"base\": 1}' > p.json; heapduel report p.json", "plan format 99"},
        {"echo '{\"format\": 1, \"base\": \"glibc\", \"subsystems\": [3]}' > p.json; "
         "heapduel report r.json p.json",
         "p.json: subsystems[0]: it has no name"},
    };
    fixture_save(fixture_new(), "first.json");
    save_pair();
    shell_ok("mkdir out broken idle && echo mine > out/notes && heapduel report first.json -o out");
    write_file("broken/gnuplot", "#!/bin/sh\necho no cairo >&2; exit 1\n");
    write_file("idle/gnuplot", "#!/bin/sh\n");
    const char *before = shell_ok("chmod +x */gnuplot; %s", FINGERPRINT);
    for (size_t i = 0; i < G_N_ELEMENTS(failures); i++) {
        Outcome outcome = shell("%s -o out", failures[i][0]);
        assert_int_equal(outcome.status, 1);
        assert_contains(outcome.err, failures[i][1]);
        assert_string_equal(shell_ok("%s", FINGERPRINT), before);
        shell_ok("%s -o fresh/deep; test ! -e fresh", failures[i][0]);
    }
    assert_int_equal(shell("heapduel report r.json").status, 2);
    assert_string_equal(shell_ok("heapduel report r.json -o out && cat out/notes"),
                        "out/index.html\nmine\n");
    assert_contains(shell_ok("cat out/index.html"), "mimalloc");
}

static void an_interrupt_changes_nothing(void **state) {
    (void)state;
    save_pair();
    write_file("gnuplot", "#!/bin/sh\nkill -TERM $PPID\n");
    Outcome outcome = shell("chmod +x gnuplot; PATH=$PWD:$PATH heapduel report r.json -o out");
    assert_int_equal(outcome.status, 128 + 15);
    shell_ok("test ! -e out");
}

static bool is_required(const char *key) {
    const char *keys[] = {"workload", "backend", "status", "time_ns", "name", NULL};
    return g_strv_contains(keys, key);
}

// Spoils each value under `json` with the given chance.
static void spoil(json_t *json, GRand *random, double chance) {
    const json_t *junk = parse_json("[null, 0, -1, 1e-300, 0.5, 9e17, 1e308, \"\", [], {}, [[]]]");
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    for (g_ptr_array_add(pending, json); pending->len > 0;) {
        json_t *parent = g_ptr_array_steal_index(pending, pending->len - 1);
        void *member = json_object_iter(parent);
        for (size_t i = 0; member != NULL || i < json_array_size(parent); i++) {
            size_t pick = (size_t)g_rand_int_range(random, 0, (gint32)json_array_size(junk));
            if (g_rand_double(random) >= chance) {
                g_ptr_array_add(pending, member ? json_object_iter_value(member)
                                                : json_array_get(parent, i));
            } else if (member == NULL) {
                json_array_set_new(parent, i, json_deep_copy(json_array_get(junk, pick)));
            } else if (!is_required(json_object_iter_key(member))) {
                json_object_iter_set_new(parent, member,
                                         json_deep_copy(json_array_get(junk, pick)));
            }
            member = json_object_iter_next(parent, member);
        }
    }
}

static void sparse_and_senseless_results_still_give_a_report(void **state) {
    (void)state;
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int i = 0; i < 40; i++) {
        json_t *document = fixture_new();
        for (int row = 0; row < i % 4; row++) {
            fixture_add(document, "pool",
                        (const double[]){50, 1e-12, 1e11, 1e300}[(i / 4 + row) % 4], 60);
        }
        double chance = (const double[]){0.05, 0.3, 0.9}[i % 3];
        for (int row = 0; row <= i % 4; row++) {
            spoil(json_array_get(member(document, "heapduel.rows"), (size_t)row), random, chance);
        }
        spoil(member(document, "heapduel.workloads"), random, chance);
        g_autofree char *path = g_strdup_printf("%d.json", i);
        fixture_save(document, path);
    }
    write_file("bare.json", "{\"heapduel\": {\"format\": 1, \"rows\": [{\"workload\": \"/\", "
                            "\"backend\": \"b\", \"status\": \"failed\"}]}}");
    shell_ok("heapduel report *.json -o out && heapduel report bare.json -o bare");
    assert_string_equal(shell("grep -Eiow 'nan|inf' out/report.md out/*.csv out/*.svg").out, "");
}

static void senseless_figures_in_a_plan_still_give_a_report(void **state) {
    (void)state;
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int i = 0; i < 60; i++) {
        json_t *plan = fixture_plan();
        double chance = (const double[]){0.1, 0.3, 0.7}[i % 3];
        spoil(member(plan, "advice"), random, chance);
        for (size_t j = 0; j < json_array_size(member(plan, "subsystems")); j++) {
            spoil(member(json_array_get(member(plan, "subsystems"), j), "gain"), random, chance);
        }
        g_autofree char *path = g_strdup_printf("%d.json", i);
        fixture_save(plan, path);
    }
    assert_string_equal(shell_ok("heapduel report *.json -o out 2>&1"), "out/index.html\n");
    assert_string_equal(shell("grep -Eiow 'nan|inf' out/*.csv out/*.svg").out, "");
}

int main(void) {
#define IN_SCRATCH(test) cmocka_unit_test_setup_teardown(test, scratch_enter, scratch_leave)
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(reports_what_run_measured),
        IN_SCRATCH(each_script_draws_its_plot_again),
        IN_SCRATCH(a_backend_keeps_its_colour),
        IN_SCRATCH(names_stay_text),
        IN_SCRATCH(names_in_a_plan_stay_text),
        IN_SCRATCH(a_failure_changes_nothing),
        IN_SCRATCH(an_interrupt_changes_nothing),
        IN_SCRATCH(sparse_and_senseless_results_still_give_a_report),
        IN_SCRATCH(senseless_figures_in_a_plan_still_give_a_report),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
