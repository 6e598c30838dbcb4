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

json_t *fixture_with_odd_names(void) {
    static const char *const backends[] = {
        "`touch ran`",      "'\n`touch ran`",
        "\"1`touch ran`\\", "<script>odd()</script>",
        "a_b^c@d{e}&~%s%n", "]]>&#x1;\x01\xEF\xBF\xBF",
        "=1+1,\"x\"",       "a|b [c](d) 剣",
    };
    const char *workload = "../<b>`touch ran`'\"";
    json_t *document = fixture_new();
    json_string_set(member(document, "heapduel.workloads.0.name"), workload);
    json_string_set(member(document, "heapduel.rows.0.workload"), workload);
    json_string_set(member(document, "heapduel.workloads.0.level_marks.0.name"), backends[0]);
    json_string_set(member(document, "heapduel.machine.processor"), backends[3]);
    json_array_append_new(member(document, "heapduel.warnings"), json_string(backends[3]));
    for (size_t i = 0; i < G_N_ELEMENTS(backends); i++) {
        fixture_add(document, backends[i], 50 + 10 * (double)i, 120 - 5 * (double)i);
    }
    fixture_set(fixture_add(document, "roheap", 1, 1),
                "{\"status\": \"<i>`touch ran`\", \"reason\": \"<script>odd()</script>\"}");
    return document;
}
