#include "support/cli.h"

static const char RESULTS[] =
    "{\"heapduel\": {\"format\": 1, \"kind\": \"replay\", \"machine\": {\"processor\": \"A\"},"
    "\"settings\": {\"huge_pages\": false},"
    "\"workloads\": [{\"name\": \"w\", \"trace_hash\": \"abc\"}], \"rows\": [{"
    "\"workload\": \"w\", \"backend\": \"glibc\", \"status\": \"ok\", \"time_ns\": 1000,"
    "\"times_ns\": [990, 1000, 1010], \"floor_ns\": 100, \"peak_footprint_bytes\": 8000000}]}}";

static void each_change_gets_its_verdict(void **state) {
    (void)state;
    static const struct {
        const char *edit;
        const char *options;
        int status;
        const char *said;
    } cases[] = {
        {"s/: 1000/: 1150/", "", 0, "0 of 1"},
        {"s/: 1000/: 1150/", "--time-threshold 10", 1, "REGRESSION: time"},
        {"s/: 1000/: 1500/", "", 1, "REGRESSION: time"},
        {"s/: 1000/: 1500/", "--memory-only", 0, "0 of 1"},
        {"s/: 1000/: 1500/; s/: 100,/: 140,/", "", 0, "0 of 1"},
        {"s/: 1000/: 3000/; s/: 100,/: 300,/", "", 1, "REGRESSION: time"},
        {"s/: 1000/: 1500/; s/990/400/; s/1010/1900/", "", 0, "0 of 1"},
        {"s/: 1000/: 1500/; s/990/660, 1000, 1000/", "", 0, "0 of 1"},
        {"s/8000000/8800000/", "", 1, "REGRESSION: memory"},
        {"s/8000000/8800000/", "--memory-threshold 15", 0, "0 of 1"},
        {"s/\"ok/\"unfit/", "", 1, "was ok, is unfit"},
        {"s/\"A/\"B/", "", 1, "different machines"},
        {"s/\"A/\"B/", "--memory-only", 0, "0 of 1"},
        {"s/abc/abd/", "", 1, "trace_hash"},
        {"s/false/true/", "", 1, "different settings"},
        {"s/glibc/pool/", "", 1, "only in the new"},
        {"s/: 1,/: 99,/", "", 1, "new.json"},
        {"", "--time-threshold -1", 2, "percentage"},
    };
    write_file("old.json", RESULTS);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        Outcome outcome =
            shell("sed '%s' old.json >new.json; heapduel compare old.json new.json %s 2>&1",
                  cases[i].edit, cases[i].options);
        assert_contains(outcome.out, cases[i].said);
        assert_int_equal(outcome.status, cases[i].status);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_change_gets_its_verdict)};
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
