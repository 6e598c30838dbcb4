// What the plan says of measurements that are given, so that no timing is involved.
#include "advise/advice.h"
#include "support/json.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

// Eight frames, of which sizing saw four.
static json_t *plan_for(Gain gain, const char *live_base) {
    char base[] = "glibc";
    char rules[] = "";
    Workload workload = {.survey.count[EVENT_FRAME] = 8, .subsystems.rules_text = rules};
    g_autoptr(GPtrArray) none = g_ptr_array_new();
    Advice advice = {.options.live_base = live_base,
                     .evidence = {none, &workload, .early_events = 100, .late_frames = 4},
                     .subjects = none,
                     .current = base,
                     .best = base,
                     .base = base,
                     .over_best = gain};
    return advice_json(&advice);
}

static double saved_a_frame(double ratio, double late_ratio) {
    g_autoptr(json_t) plan = plan_for((Gain){.time.ratio = ratio,
                                             .late_time.ratio = late_ratio,
                                             .baseline_ns = 800,
                                             .late_baseline_ns = 400},
                                      NULL);
    const json_t *gain = json_object_get(json_object_get(plan, "advice"), "over_best");
    return json_number(json_object_get(gain, "saved_each"), "ns");
}

static void a_loss_is_not_quoted_as_a_late_gain(void **state) {
    (void)state;
    assert_int_equal((int)saved_a_frame(0.5, 0.75), 25);
    assert_int_equal((int)saved_a_frame(2, 0.5), -100);
}

static bool credits_try(const char *live_base) {
    g_autoptr(json_t) plan = plan_for((Gain){0}, live_base);
    return json_is_true(json_object_get(json_object_get(plan, "advice"), "base_from_try"));
}

static void a_base_that_replaced_the_live_winner_is_not_called_it(void **state) {
    (void)state;
    assert_true(credits_try("glibc"));
    assert_false(credits_try("mimalloc"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_loss_is_not_quoted_as_a_late_gain),
        cmocka_unit_test(a_base_that_replaced_the_live_winner_is_not_called_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
