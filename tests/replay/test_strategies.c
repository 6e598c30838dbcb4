#include "support/cli.h"

#define MIB (1024.0 * 1024)

// Forty levels of 1 MiB each.
static void import_levels(bool with_escape) {
    generate_trace("t.hdt", "op,id,size",
                   "print \"level,,\"; if (%d) print \"alloc,9999,16\";"
                   "for (level = 0; level < 40; level++) {"
                   "for (i = 0; i < 1024; i++) print \"alloc\", i, 1024;"
                   "for (i = 0; i < 1024; i++) print \"free\", i, \"\"; print \"level,,\" }",
                   with_escape);
}

static void regions_are_reused_after_a_level(void **state) {
    (void)state;
    import_levels(false);
    json_t *rows = run_rows("t.hdt -b roheap,zone --memory-cap 16MiB");
    assert_true(number_at(rows, "0.peak_footprint_bytes") < 1.3 * MIB);
    assert_int_equal(number_at(rows, "1.units.0.size"), MIB);
    assert_int_equal(number_at(rows, "1.escapes"), 0);
    assert_int_equal(number_at(rows, "1.level_loads.count"), 41);
    rows = run_rows("t.hdt -b 'zone[size=1020KiB]'");
    assert_string_equal(string_at(rows, "0.status"), "unfit");
}

static void an_escape_pins_its_region(void **state) {
    (void)state;
    import_levels(true);
    json_t *rows = run_rows("t.hdt -b roheap,zone");
    assert_true(number_at(rows, "0.peak_footprint_bytes") > 40 * MIB);
    assert_true(number_at(rows, "1.peak_footprint_bytes") > 40 * MIB);
    assert_int_equal(number_at(rows, "0.escapes"), 1);
    rows = run_rows("t.hdt -b glibc,roheap,zone --memory-cap 16MiB");
    assert_string_equal(string_at(rows, "0.status"), "ok");
    assert_string_equal(string_at(rows, "1.status"), "unfit");
    assert_contains(string_at(rows, "2.reason"), "outlive");
}

static void the_zone_places_by_declared_lifetime(void **state) {
    (void)state;
    import_trace("t.hdt", "op,id,size,subsystem,lifetime\n"
                          "alloc,1,1600,boot,global\nlevel,,,,\nalloc,2,3200,world,level\n"
                          "alloc,3,160,boot,global\n" // too late for the block
                          "alloc,4,800,work,temp\nalloc,5,800,work,temp\nfree,5,,,\n"
                          "alloc,5,800,work,temp\nfree,4,,,\nfree,5,,,\nframe,,,,\n"
                          "alloc,4,1600,work,temp\n");
    json_t *row = member(run_rows("t.hdt -b zone"), "0");
    assert_int_equal(number_at(row, "units.0.global_peak_bytes"), 1600);
    assert_int_equal(number_at(row, "units.0.level_peak_bytes"), 3200);
    assert_int_equal(number_at(row, "units.0.temp_peak_bytes"), 1600);
    assert_near(number_at(row, "served_share"), 6.0 / 7, 1e-6);
    assert_int_equal(json_array_size(member(run_rows("t.hdt -b roheap"), "0.units")), 3);
}

static void a_pool_serves_small_blocks_that_stay_on_its_thread(void **state) {
    (void)state;
    import_trace("t.hdt", "op,id,size,thread,subsystem\n"
                          "alloc,1,256,1,a\nalloc,2,257,1,a\nalloc,3,16,1,a\nalloc,4,16,1,a\n"
                          "alloc,5,16,2,a\nalloc,6,16,1,jobs\nfree,6,,2,\n");
    json_t *rows = run_rows("t.hdt -b glibc,pool");
    assert_near(number_at(rows, "0.served_share"), 1, 0);
    assert_near(number_at(rows, "1.served_share"), 3.0 / 6, 1e-6);
    assert_near(number_at(rows, "1.served_byte_share"), 288.0 / 577, 1e-6);
}

static void only_equal_strings_are_shared(void **state) {
    (void)state;
    double footprint[2];
    for (int distinct = 0; distinct <= 1; distinct++) {
        generate_trace("t.hdt", "op,id,size,key",
                       "for (i = 0; i < 20000; i++) print \"string\", i, 100, \"k\" i %% %d",
                       distinct ? 20000 : 10);
        footprint[distinct] = number_at(run_rows("t.hdt -b strings"), "0.peak_footprint_bytes");
    }
    assert_true(footprint[0] < 100000);
    assert_true(footprint[1] > 2000000);
}

static void the_cache_counts_misses_and_never_evicts_what_is_held(void **state) {
    (void)state;
    import_trace("t.hdt", "op,id,size,key\n"
                          "resource,1,1000,a\nresource,2,1000,b\nfree,2,,\n"
                          "resource,3,1000,c\nfree,3,,\n" // evicts b, since a is held
                          "resource,4,1000,a\nresource,5,1000,b\nresource,6,5000,huge\n");
    json_t *rows = run_rows("t.hdt -b lru --cache-budget 2000");
    assert_int_equal(number_at(rows, "0.misses"), 5);
    assert_int_equal(number_at(rows, "0.missed_bytes"), 9000);
    assert_near(number_at(rows, "0.served_share"), 5.0 / 6, 1e-6);
}

static void short_strings_stay_distinct(void **state) {
    (void)state;
    generate_trace("t.hdt", "op,id,size,key",
                   "for (i = 0; i < 60000; i++) print \"string\", i, 2, \"k\" i");
    assert_true(number_at(run_rows("t.hdt -b strings"), "0.peak_footprint_bytes") > 60000 * 15);
}

static void threads_matter_only_for_what_a_strategy_would_serve(void **state) {
    (void)state;
    import_trace("t.hdt",
                 "op,id,size,thread,key\n"
                 "alloc,1,32,1,\nalloc,2,32,1,\nalloc,3,32,1,\nalloc,4,5000,1,\nfree,4,,2,\n"
                 "resource,5,900,2,a\nfree,5,,2,\nresource,5,900,2,a\nresource,6,900,1,a\n");
    json_t *rows = run_rows("t.hdt -b pool,roheap,lru");
    assert_near(number_at(rows, "0.served_share"), 3.0 / 7, 1e-6);
    assert_near(number_at(rows, "1.unsafe_share"), 1, 0);
    assert_int_equal(number_at(rows, "2.hits"), 1);
    assert_int_equal(number_at(rows, "2.misses"), 2);
}

static void the_miss_curve_stands_beside_the_simple_policies(void **state) {
    (void)state;
    generate_trace("t.hdt", "op,id,size,key",
                   "for (i = 0; i < 24; i++) { if (i %% 8 == 0) print \"level,,,\";"
                   "print \"resource\", 1, 1000, \"r\" i %% 4; print \"free,1,,\" }");
    shell_ok("heapduel run t.hdt -n 1 -b lru --cache-budget 3999 --load-seek 1 --load-rate 1MB -o "
             "r.json");
    json_t *results = member(parse_json(shell_ok("cat r.json")), "heapduel");
    json_t *cache = member(results, "workloads.0.cache");
    assert_int_equal(number_at(cache, "each_time.misses"), 24);
    assert_int_equal(number_at(cache, "each_time.memory_bytes"), 1000);
    assert_int_equal(number_at(cache, "once_a_level.misses"), 12);
    assert_near(number_at(cache, "keep_everything.saved_load_ns"), 20 * 2e6, 1);
    assert_int_equal(number_at(cache, "curve.31.memory_bytes"), 3999);
    assert_int_equal(number_at(cache, "curve.31.misses"), 24); // a cycle one byte too long
    assert_int_equal(number_at(results, "rows.0.misses"), 24);
    assert_int_equal(number_at(cache, "curve.32.misses"), 4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(regions_are_reused_after_a_level),
        cmocka_unit_test(an_escape_pins_its_region),
        cmocka_unit_test(the_zone_places_by_declared_lifetime),
        cmocka_unit_test(a_pool_serves_small_blocks_that_stay_on_its_thread),
        cmocka_unit_test(short_strings_stay_distinct),
        cmocka_unit_test(threads_matter_only_for_what_a_strategy_would_serve),
        cmocka_unit_test(the_miss_curve_stands_beside_the_simple_policies),
        cmocka_unit_test(only_equal_strings_are_shared),
        cmocka_unit_test(the_cache_counts_misses_and_never_evicts_what_is_held),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
