// What the adviser would try for each planted subsystem. Whether it then pays is a matter of
// timing, which benchmarks/advice/planted checks.
#include "advise/candidates.h"
#include "advise/sizing.h"
#include "support/cli.h"

typedef struct {
    GPtrArray *workloads;
    GPtrArray *subjects;
} Case;

static Case study(void) {
    Case planted = {g_ptr_array_new_with_free_func((GDestroyNotify)workload_close), NULL};
    g_ptr_array_add(planted.workloads, workload_open("t.hdt", NULL, NULL));
    Evidence evidence = evidence_weigh(planted.workloads);
    planted.subjects = subjects_gather(&evidence, NULL);
    for (guint i = 0; i < planted.subjects->len; i++) {
        candidates_propose(planted.subjects->pdata[i], &evidence, false);
    }
    g_autoptr(GError) error = NULL;
    assert_true(sizing_apply(planted.subjects, &evidence, DEFAULT_LOAD_MODEL, true, &error));
    return planted;
}

static Case plant(int seed, const char *variables) {
    shell_ok("awk -v seed=%d -v scale=%d -v answers=answers %s -f '%s/tests/advise/planted.awk' | "
             "heapduel import - -o t.hdt",
             seed, 1 + seed % 2, variables, HEAPDUEL_SOURCE_DIR);
    return study();
}

static void uproot(Case planted) {
    g_ptr_array_unref(planted.subjects);
    g_ptr_array_unref(planted.workloads);
}

static const Subject *playing(Case planted, const char *role) {
    const char *name = shell_ok("awk '$2 == \"%s\" { printf $1 }' answers", role);
    guint index = 0;
    while (!g_str_equal(((Subject *)planted.subjects->pdata[index])->name, name)) {
        assert_true(++index < planted.subjects->len);
    }
    return planted.subjects->pdata[index];
}

static const Candidate *expect(Case planted, const char *role, StrategyId strategy,
                               Lifetime lifetime) {
    const GPtrArray *candidates = playing(planted, role)->candidates;
    assert_true(candidates->len > 0);
    const Candidate *first = candidates->pdata[0];
    assert_int_equal(first->unit.strategy, strategy);
    assert_int_equal(first->lifetime, lifetime);
    return first;
}

static void each_planted_answer_comes_first(void **state) {
    (void)state;
    for (int seed = 1; seed <= 6; seed++) {
        Case planted = plant(seed, "");
        const Candidate *pool = expect(planted, "churn", STRATEGY_POOL, LIFETIME_UNDECLARED);
        uint64_t size = playing(planted, "churn")->profile.common_sizes[0].size;
        assert_int_equal(pool->unit.reserve[(size - 1) / 16], 1250 * (1 + seed % 2));
        expect(planted, "once", STRATEGY_ROHEAP, LIFETIME_GLOBAL);
        expect(planted, "level", STRATEGY_ROHEAP, LIFETIME_LEVEL);
        expect(planted, "frame", STRATEGY_ZONE, LIFETIME_TEMP);
        expect(planted, "strings", STRATEGY_STRINGS, LIFETIME_UNDECLARED);
        assert_true(expect(planted, "resources", STRATEGY_LRU, LIFETIME_UNDECLARED)->modelled_ns >
                    0);
        assert_int_equal(playing(planted, "irregular")->candidates->len, 0);
        uproot(planted);
    }
}

static void a_fault_removes_the_unsafe_advice(void **state) {
    (void)state;
    static const char *const cases[][3] = {{"-v fault=escape", "level", "3 of"},
                                           {"-v fault=thread", "churn", "another thread"},
                                           {"-v fault=leak", "once", "keep growing"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        Case planted = plant(2, cases[i][0]);
        assert_int_equal(playing(planted, cases[i][1])->candidates->len, 0);
        assert_contains(playing(planted, cases[i][1])->objection, cases[i][2]);
        uproot(planted);
    }
}

static void a_few_faulty_sites_stay_on_malloc(void **state) {
    (void)state;
    for (int threads = 0; threads <= 1; threads++) {
        Case planted =
            plant(2, threads ? "-v fault=thread -v sites=1" : "-v fault=escape -v sites=1");
        const Candidate *first = threads
                                     ? expect(planted, "churn", STRATEGY_POOL, LIFETIME_UNDECLARED)
                                     : expect(planted, "level", STRATEGY_ROHEAP, LIFETIME_LEVEL);
        assert_int_equal(first->except->len, 1);
        assert_string_equal(first->except->pdata[0], "faulty_site");
        uproot(planted);
    }
}

// How many subsystems would be tried with `lifetime`. The statements can use the functions below.
static int tried_with(Lifetime lifetime, const char *statements) {
    shell_ok("awk -v OFS=, 'function take(name, life) { print \"alloc\", ++n, 16 + n %% 400, name, "
             "life; "
             "return n } function give(id) { print \"free\", id, \"\", \"\", \"\" } "
             "function mark(op) { print op \",,,,\" } "
             "BEGIN { print \"op,id,size,subsystem,lifetime\"; %s }' | heapduel import - -o t.hdt",
             statements);
    Case studied = study();
    int count = 0;
    for (guint i = 0; i < studied.subjects->len; i++) {
        const GPtrArray *candidates = ((Subject *)studied.subjects->pdata[i])->candidates;
        for (guint j = 0; j < candidates->len; j++) {
            count += ((Candidate *)candidates->pdata[j])->lifetime == lifetime;
        }
    }
    uproot(studied);
    return count;
}

static void a_lifetime_must_be_seen_to_end(void **state) {
    (void)state;
    const char *kept = "mark(\"frame\"); mark(\"level\"); while (n < 900) take(\"a\")";
    assert_int_equal(tried_with(LIFETIME_TEMP, kept), 0);
    assert_int_equal(tried_with(LIFETIME_LEVEL, kept), 0);
    assert_int_equal(tried_with(LIFETIME_GLOBAL, kept), 1);
    assert_int_equal(tried_with(LIFETIME_LEVEL, "mark(\"level\"); while (n < 900) take(\"a\"); "
                                                "while (i < n) give(++i)"),
                     1);
    assert_int_equal(tried_with(LIFETIME_GLOBAL,
                                "mark(\"level\"); while (n < 900) take(\"a\", \"global\"); "
                                "while (i < n) give(++i)"),
                     1);
}

static void slow_churn_rules_out_a_heap_that_is_never_reset(void **state) {
    (void)state;
    assert_int_equal(tried_with(LIFETIME_GLOBAL,
                                "while (n < 900) take(\"a\"); "
                                "while (i++ < 40) { give(i); take(\"a\"); mark(\"frame\") }"),
                     0);
}

static void without_frames_temporaries_are_one_strict_stack(void **state) {
    (void)state;
    assert_int_equal(
        tried_with(LIFETIME_TEMP,
                   "while (n < 900) { take(\"a\"); take(\"b\"); give(n - 1); give(n) }"),
        1);
    assert_int_equal(tried_with(LIFETIME_TEMP, "while (n < 900) give(take(\"a\")); "
                                               "take(\"a\"); take(\"a\"); give(n - 1); give(n)"),
                     0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_planted_answer_comes_first),
        cmocka_unit_test(a_fault_removes_the_unsafe_advice),
        cmocka_unit_test(a_few_faulty_sites_stay_on_malloc),
        cmocka_unit_test(a_lifetime_must_be_seen_to_end),
        cmocka_unit_test(slow_churn_rules_out_a_heap_that_is_never_reset),
        cmocka_unit_test(without_frames_temporaries_are_one_strict_stack),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
