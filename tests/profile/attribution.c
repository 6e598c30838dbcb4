// The default grouping, on recorded programs whose true subsystems are known.
#include "support/cli.h"

#include "profile/names.h"
#include "profile/workload.h"

enum { PARTS = 4 };

// In the order of their threads, after the main one.
static const char *const parts[PARTS] = {"physics", "audio", "ai", "ui"};

static Workload *record(const char *subject, const char *path, const Rules *rules) {
    shell_ok("heapduel record -o %s -- '" SUBJECTS_DIR "/%s'", path, subject);
    Workload *workload = workload_open(path, &(WorkloadOptions){.rules = rules}, NULL);
    assert_non_null(workload);
    return workload;
}

static const char *subsystem_of(const Workload *workload, uint32_t site) {
    return workload->subsystems.names->pdata[workload->subsystems.of_site[site]];
}

static bool note_threads(void *thread_of_site, const Event *events, size_t count) {
    for (const Event *event = events; event < events + count; event++) {
        if (event_is_request(event)) {
            ((uint32_t *)thread_of_site)[event->site] = event->thread;
        }
    }
    return true;
}

static uint32_t *threads_by_site(Workload *workload) {
    uint32_t *threads = g_new0(uint32_t, catalog_site_count(workload->catalog));
    assert_true(workload_scan(workload, "reading", note_threads, threads, NULL));
    return threads;
}

static void assert_right(Workload *workload) {
    g_autofree uint32_t *threads = threads_by_site(workload);
    uint64_t right = 0;
    for (uint32_t site = 0; site < catalog_site_count(workload->catalog); site++) {
        const SiteUse *use = &workload->survey.sites[site];
        if (use->requests > 0 && threads[site] >= 1 && threads[site] <= PARTS &&
            g_str_equal(subsystem_of(workload, site), parts[threads[site] - 1])) {
            right += use->requests;
        }
    }
    double share = (double)right / (double)workload->survey.count[EVENT_ALLOC];
    print_message("%.1f%% right\n", 100 * share);
    if (share < 0.95) {
        fail_msg("too few, with:\n%s", workload->subsystems.rules_text);
    }
}

static void finds_the_subsystems_and_its_rules_fit_another_recording(void **state) {
    g_autoptr(Workload) first = record(*state, "first.hdt", NULL);
    assert_right(first);
    g_autoptr(Rules) rules = rules_parse(first->subsystems.rules_text, "plan", NULL);
    g_autoptr(Workload) second = record(*state, "second.hdt", rules);
    assert_right(second);
    assert_string_equal(second->subsystems.rules_text, first->subsystems.rules_text);
}

static void splits_a_stripped_program(G_GNUC_UNUSED void **state) {
    g_autoptr(Workload) workload = record("prefixes-stripped", "stripped.hdt", NULL);
    g_autofree uint32_t *threads = threads_by_site(workload);
    g_autofree uint32_t *thread_of = g_new0(uint32_t, workload->subsystems.names->len);
    for (uint32_t site = 0; site < catalog_site_count(workload->catalog); site++) {
        const SiteUse *use = &workload->survey.sites[site];
        if (use->requests >= 100) {
            uint32_t *thread = &thread_of[workload->subsystems.of_site[site]];
            assert_true(*thread == 0 || *thread == threads[site]);
            *thread = threads[site];
        }
    }
    assert_in_range(workload->subsystems.names->len, PARTS, 12);
}

static void names_lose_their_decoration(G_GNUC_UNUSED void **state) {
    static const char *const cases[][2] = {
        {"std::pair<int, int> ns::List<std::map<a, b> >::add<int>(int) const", "ns::List::add"},
        {"ai::(anonymous namespace)::plan()", "ai::plan"},
        {"ui::draw(int)::{lambda()#1}::operator()() const", "ui::draw"},
        {"Log::operator<<(char const*)", "Log::operator<<"},
        {"Level::name[abi:cxx11]() const", "Level::name"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *bare = name_bare(cases[i][0]);
        assert_string_equal(bare, cases[i][1]);
    }
}

#define ON(subject)                                                                                \
    {                                                                                              \
        subject, finds_the_subsystems_and_its_rules_fit_another_recording, scratch_enter,          \
            scratch_leave, subject                                                                 \
    }

int main(void) {
    const struct CMUnitTest tests[] = {
        ON("namespaces-debug"),
        ON("namespaces-symbols"),
        ON("prefixes-debug"),
        ON("prefixes-symbols"),
        cmocka_unit_test_setup_teardown(splits_a_stripped_program, scratch_enter, scratch_leave),
        cmocka_unit_test(names_lose_their_decoration),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
