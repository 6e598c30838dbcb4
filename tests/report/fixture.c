#include "fixture.h"

enum { MIB = 1 << 20, BASELINE_MS = 100, LIVE_MIB = 40, POINTS = 20 };

void fixture_set(json_t *object, const char *members) {
    json_object_update(object, parse_json(members));
}

json_t *fixture_new(void) {
    json_t *document = json_deep_copy(parse_json(
        "{\"heapduel\": {\"format\": 1, \"kind\": \"replay\", \"rows\": [], \"warnings\": [],"
        "\"machine\": {\"processor\": \"Abacus\", \"cores\": 2},"
        "\"workloads\": [{\"name\": \"town\", \"kind\": \"recording\", \"events\": 20000,"
        "\"run_time_ns\": 1e9, \"most_saved_ns\": 9e7, \"level_marks\": ["
        "{\"event\": 0, \"name\": \"harbour\"}, {\"event\": 9000, \"name\": \"keep\"}]}]}}"));
    fixture_add(document, "glibc", BASELINE_MS, 100);
    return document;
}

static void add_series(json_t *row, double ms, double bytes) {
    json_t *timeline = json_array();
    json_t *frames = json_array();
    for (int i = 1; i <= POINTS; i++) {
        json_array_append_new(timeline, json_pack("[iiff]", i * 1000, LIVE_MIB * MIB / POINTS * i,
                                                  bytes / POINTS * i, bytes / 100));
        json_array_append_new(frames, json_pack("[if]", i, ms * 100 * (1 + i % 4)));
    }
    json_object_set_new(row, "timeline", timeline);
    json_object_set_new(row, "frames",
                        json_pack("{s:f, s:f, s:o}", "median_ns", ms * 250, "worst_ns", ms * 400,
                                  "series", frames));
    json_object_set_new(row, "level_loads",
                        json_pack("{s:f, s:f}", "median_ns", ms * 2e5, "worst_ns", ms * 3e5));
}

json_t *fixture_add(json_t *document, const char *backend, double ms, double mib) {
    double ratio = ms / BASELINE_MS;
    json_t *rows = member(document, "heapduel.rows");
    double spread = json_array_size(rows) > 0 ? 0.01 : 0;
    json_t *row =
        json_pack("{s:s, s:s, s:s, s:f, s:f, s:{s:f, s:f, s:f, s:s}, s:f, s:f, s:i}", "workload",
                  string_at(document, "heapduel.workloads.0.name"), "backend", backend, "status",
                  "ok", "time_ns", ms * 1e6, "floor_ns", 1e7, "vs_baseline", "ratio", ratio, "low",
                  ratio * (1 - spread), "high", ratio * (1 + spread), "verdict",
                  ratio < 0.98 ? "faster" : (ratio > 1.02 ? "slower" : "tie"), "served_share", 1.0,
                  "served_byte_share", 1.0, "peak_live_bytes", LIVE_MIB * MIB);
    const char *const keys[][3] = {{"peak_footprint_bytes", "fragmentation", "at_peak"},
                                   {"end_footprint_bytes", "end_fragmentation", "at_end"}};
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
        json_set_number(row, keys[i][0], mib * MIB);
        json_set_number(row, keys[i][1], mib / LIVE_MIB);
        json_object_set_new(row, keys[i][2],
                            json_pack("{s:i, s:f, s:f}", "live_bytes", LIVE_MIB * MIB,
                                      "rounding_bytes", mib * MIB / 100, "held_bytes",
                                      (mib * 0.99 - LIVE_MIB) * MIB));
    }
    add_series(row, ms, mib * MIB);
    json_array_append_new(rows, row);
    return row;
}

void fixture_save(json_t *document, const char *path) {
    assert_int_equal(json_dump_file(document, path, 0), 0);
    json_decref(document);
}

static const char *const odd_names[] = {
    "`touch ran`",      "'\n`touch ran`",           "\"1`touch ran`\\", "<script>odd()</script>",
    "a_b^c@d{e}&~%s%n", "]]>&#x1;\x01\xEF\xBF\xBF", "=1+1,\"x\"",       "a|b [c](d) 剣",
};

json_t *fixture_with_odd_names(void) {
    const char *workload = "../<b>`touch ran`'\"";
    json_t *document = fixture_new();
    json_string_set(member(document, "heapduel.workloads.0.name"), workload);
    json_string_set(member(document, "heapduel.rows.0.workload"), workload);
    json_string_set(member(document, "heapduel.workloads.0.level_marks.0.name"), odd_names[0]);
    json_string_set(member(document, "heapduel.machine.processor"), odd_names[3]);
    json_array_append_new(member(document, "heapduel.warnings"), json_string(odd_names[3]));
    for (size_t i = 0; i < G_N_ELEMENTS(odd_names); i++) {
        fixture_add(document, odd_names[i], 50 + 10 * (double)i, 120 - 5 * (double)i);
    }
    fixture_set(fixture_add(document, "roheap", 1, 1),
                "{\"status\": \"<i>`touch ran`\", \"reason\": \"<script>odd()</script>\"}");
    return document;
}

static json_t *gain_new(double ms) {
    json_t *saved = json_pack("{s:f, s:f, s:f}", "ns", ms * 1e6, "low_ns", (ms - 1) * 1e6,
                              "high_ns", (ms + 1) * 1e6);
    return json_pack("{s:{s:f, s:s}, s:o, s:O, s:s, s:f, s:f, s:i}", "time", "ratio",
                     1 - ms / BASELINE_MS, "verdict", ms > 0 ? "faster" : "slower", "saved", saved,
                     "saved_each", saved, "each", "run", "share_of_run", ms / 1000,
                     "share_of_allocator_time", ms / BASELINE_MS, "saved_bytes", MIB);
}

static json_t *add_subsystem(json_t *plan, const char *name, const char *strategy, double ms) {
    json_t *entry = json_pack("{s:s, s:s, s:s, s:o}", "name", name, "strategy", strategy, "why",
                              "It was measured.", "gain", gain_new(ms));
    json_array_append_new(member(plan, "subsystems"), entry);
    return entry;
}

json_t *fixture_plan(void) {
    json_t *plan = json_deep_copy(parse_json(
        "{\"format\": 1, \"base\": \"mimalloc\", \"subsystems\": [], \"advice\": {"
        "\"aim\": \"balanced\", \"current\": \"glibc\", \"best_allocator\": \"mimalloc\","
        "\"workloads\": [{\"name\": \"town\", \"kind\": \"recording\", \"program\": \"game\"}],"
        "\"zone\": {\"fits\": false, \"budget_bytes\": 1024, \"levels\": ["
        "{\"level_bytes\": 0}, {\"level_bytes\": 2048}]}}}"));
    add_subsystem(plan, "shots", "pool", 20);
    fixture_set(add_subsystem(plan, "maps", "malloc", -3), "{\"tried\": \"zone\"}");
    add_subsystem(plan, "names", "strings", 5);
    json_object_set_new(member(plan, "advice"), "swap", gain_new(30));
    json_object_set_new(member(plan, "advice"), "over_best", gain_new(22));
    json_object_set_new(member(plan, "advice"), "over_current", gain_new(52));
    return plan;
}

json_t *fixture_plan_with_odd_names(void) {
    json_t *plan = fixture_plan();
    for (size_t i = 0; i < G_N_ELEMENTS(odd_names); i++) {
        json_t *entry = add_subsystem(plan, odd_names[i], i % 2 ? "pool" : "malloc", 1);
        json_object_set_new(entry, "why", json_string(odd_names[3]));
        json_object_set_new(entry, "tried", json_string("`>ran`"));
        json_object_set_new(entry, "except", json_pack("[s]", odd_names[3]));
    }
    const char *const paths[] = {"base", "advice.aim", "advice.current", "advice.best_allocator",
                                 "advice.workloads.0.name"};
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++) {
        json_string_set(member(plan, paths[i]), "<script>odd()</script>`touch ran`'\"");
    }
    return plan;
}
