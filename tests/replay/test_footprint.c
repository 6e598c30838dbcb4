#include "support/cli.h"

#define MIB (1024.0 * 1024)

// 64-byte blocks, of which every `keep`th stays.
static void import_thinned_heap(int keep) {
    generate_trace("t.hdt", "op,id,size",
                   "for (i = 0; i < 131072; i++) print \"alloc\", i, 64;"
                   "for (i = 0; i < 131072; i++) if (i %% %d) print \"free\", i, \"\"",
                   keep);
}

static void live_bytes_are_exact_and_the_same_in_every_row(void **state) {
    (void)state;
    import_trace("t.hdt", "op,id,size,key\n"
                          "alloc,1,100,\nalloc,2,5000,\nrealloc,1,300,\nstring,3,10,Iron Sword\n"
                          "string,4,10,Iron Sword\nresource,5,70000,map\nfree,2,,\nfree,5,,\n"
                          "realloc,1,7,\nfree,3,,\n");
    json_t *rows = run_rows("t.hdt -b glibc,jemalloc,mimalloc,roheap,pool,zone,strings,lru");
    assert_int_equal(json_array_size(rows), 8);
    for (size_t i = 0; i < json_array_size(rows); i++) {
        json_t *row = json_array_get(rows, i);
        assert_int_equal(number_at(row, "peak_live_bytes"), 75320);
        assert_int_equal(number_at(row, "end_live_bytes"), 17);
        assert_int_equal(number_at(row, "at_end.live_bytes"), 17); // the worker's own count
    }
}

static void one_block_pinned_on_every_page_shows_at_the_end(void **state) {
    (void)state;
    import_thinned_heap(32);
    json_t *rows = run_rows("t.hdt -b glibc,jemalloc,mimalloc,pool,roheap");
    for (size_t i = 0; i < 5; i++) {
        json_t *row = json_array_get(rows, i);
        assert_int_equal(number_at(row, "end_live_bytes"), 131072 / 32 * 64);
        assert_true(number_at(row, "end_footprint_bytes") > 7.5 * MIB);
        assert_true(number_at(row, "end_fragmentation") > 30);
        assert_true(number_at(row, "at_end.held_bytes") > 7 * MIB);
    }
}

static void a_tight_heap_shows_little(void **state) {
    (void)state;
    import_thinned_heap(1);
    json_t *rows = run_rows("t.hdt -b glibc,jemalloc,mimalloc,pool,roheap,zone");
    for (size_t i = 0; i < 6; i++) {
        json_t *row = json_array_get(rows, i);
        assert_int_equal(number_at(row, "peak_live_bytes"), 8 * MIB);
        assert_in_range(100 * number_at(row, "fragmentation"), 97, i == 0 ? 127 : 107);
        assert_in_range(100 * number_at(row, "end_fragmentation"), 97, i == 0 ? 127 : 107);
    }
    assert_int_equal(number_at(rows, "0.at_peak.rounding_bytes"), 131072 * 8);
    assert_int_equal(number_at(rows, "3.at_peak.rounding_bytes"), 0);
}

static void a_brief_peak_is_seen_with_every_page_touched(void **state) {
    (void)state;
    import_trace("t.hdt", "op,id,size,touched\nalloc,1,8,\nalloc,2,41943040,4096\nfree,2,,\n");
    json_t *rows = run_rows("t.hdt -b glibc");
    assert_in_range(number_at(rows, "0.peak_footprint_bytes"), 40 * MIB, 40.1 * MIB);
    assert_true(number_at(rows, "0.end_footprint_bytes") < 0.1 * MIB);
    assert_in_range(number_at(rows, "0.page_faults"), 1, 50); // timing touches what the game did
}

static void unused_capacity_is_charged(void **state) {
    (void)state;
    import_trace("t.hdt", "op,id,size\nalloc,1,100\n");
    json_t *rows = run_rows("t.hdt -b 'zone,zone[size=8MiB]'");
    assert_int_equal(number_at(rows, "0.units.0.size"), 4096);
    assert_true(number_at(rows, "1.peak_footprint_bytes") >= 7.9 * MIB);
}

// jemalloc gives freed memory back over ten seconds of the game's clock.
static void purging_follows_the_recorded_clock(void **state) {
    (void)state;
    double held[2];
    for (int slow = 0; slow <= 1; slow++) {
        generate_trace("t.hdt", "op,id,size,time_us",
                       "for (i = 0; i < 2000; i++) print \"alloc\", i, 20000, 1;"
                       "for (i = 0; i < 2000; i++) print \"free\", i, \"\", 1;"
                       "for (i = 1; i < 30000; i++) { print \"alloc\", 1, 50000, i * %d;"
                       "print \"free\", 1, \"\", i * %d }",
                       slow ? 1000 : 1, slow ? 1000 : 1);
        held[slow] = number_at(run_rows("t.hdt -b jemalloc"), "0.end_footprint_bytes");
    }
    assert_true(held[0] > 30 * MIB);
    assert_true(held[1] < 5 * MIB);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(live_bytes_are_exact_and_the_same_in_every_row),
        cmocka_unit_test(one_block_pinned_on_every_page_shows_at_the_end),
        cmocka_unit_test(a_tight_heap_shows_little),
        cmocka_unit_test(a_brief_peak_is_seen_with_every_page_touched),
        cmocka_unit_test(unused_capacity_is_charged),
        cmocka_unit_test(purging_follows_the_recorded_clock),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
