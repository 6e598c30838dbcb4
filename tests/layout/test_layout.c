#include "support/cli.h"

#include <string.h>

#define MIB (1024.0 * 1024)
#define HEADER "op,id,size,subsystem,site,key"
#define LEVEL "print \"level,,,,,map\";"
// 8 MiB of 64-byte blocks, of which every 32nd is a quest.
#define LOAD                                                                                       \
    "for (i = 0; i < 131072; i++)"                                                                 \
    "  print \"alloc\", i, 64, i % 32 ? \"world,load_tile,\" : \"quests,remember_quest,\";"
#define DROP "for (i = 0; i < 131072; i++) if (i % 32) print \"free\", i, \",,,\";"
#define NEXT "for (i = 0; i < 100; i++) print \"alloc\", 200000 + i, \"64,world,load_tile,\";"

static void assert_pinned_by_quests(const char *script) {
    generate_trace("t.hdt", HEADER, "%s", script);
    json_t *rows = run_rows("t.hdt -b glibc,jemalloc,mimalloc,pool");
    for (size_t i = 0; i < 4; i++) {
        json_t *after = member(json_array_get(rows, i), "after_level");
        assert_int_equal(number_at(after, "count"), 1);
        assert_int_equal(number_at(after, "level"), 1);
        assert_int_equal(number_at(after, "live_bytes"), 4096 * 64);
        assert_true(number_at(after, "held_bytes") > 7.5 * MIB);
        assert_int_equal(json_array_size(member(after, "sites")), 1);
        assert_contains(string_at(after, "sites.0.name"), "remember_quest");
        assert_int_equal(number_at(after, "sites.0.blocks"), 4096);
        assert_near(number_at(after, "sites.0.pinned_bytes"), (i == 0 ? 10 : 8) * MIB, 0.5 * MIB);
    }
}

static void one_block_pinned_on_every_page_names_its_site(void **state) {
    (void)state;
    assert_pinned_by_quests(LEVEL LOAD DROP LEVEL NEXT);
    assert_contains(shell_ok("heapduel run t.hdt -b glibc -n 1 -o r.json"), "remember_quest");
    shell_ok("heapduel report r.json -o out && "
             "test -s out/t-heap.png -a -s out/t-spread.png -a -s out/t-subsystems.png");
    assert_contains(shell_ok("cat out/t-held.svg"), "remember_quest");
}

static void a_level_may_be_freed_after_the_next_mark(void **state) {
    (void)state;
    assert_pinned_by_quests(LEVEL LOAD LEVEL DROP NEXT);
}

static void a_large_block_that_fills_its_pages_is_not_the_top_site(void **state) {
    (void)state;
    generate_trace("t.hdt", HEADER, "%s",
                   LEVEL "print \"alloc,300000,16777216,art,,\";" LOAD DROP LEVEL NEXT);
    json_t *sites = member(run_rows("t.hdt -b glibc"), "0.after_level.sites");
    assert_contains(string_at(sites, "0.name"), "remember_quest");
    assert_near(number_at(sites, "0.held_bytes"), 9.75 * MIB, 0.1 * MIB);
    assert_string_equal(string_at(sites, "1.name"), "art");
    assert_near(number_at(sites, "1.pinned_bytes"), 16 * MIB, 8192);
}

static void blocks_from_start_up_are_not_blamed(void **state) {
    (void)state;
    generate_trace("t.hdt", HEADER, "%s",
                   LOAD LEVEL "print \"alloc,300000,9,a,b,\\nfree,300000,,,,\";" DROP LEVEL NEXT);
    json_t *after = member(run_rows("t.hdt -b glibc"), "0.after_level");
    assert_int_equal(number_at(after, "pinned_bytes"), 0);
    assert_int_equal(json_array_size(member(after, "sites")), 0);
}

static json_t *spread_when(const char *is_first) {
    generate_trace("t.hdt", "op,id,size,subsystem",
                   "for (i = 0; i < 131072; i++) print \"alloc\", i, 32, (%s) ? \"a\" : \"b\"",
                   is_first);
    json_t *row = member(run_rows("t.hdt -b jemalloc"), "0");
    assert_null(json_object_get(row, "after_level"));
    assert_int_equal(number_at(row, "spread.subsystems.1.least_pages"), 512);
    assert_int_equal(number_at(row, "spread.subsystems.1.least_lines"), 32768);
    return member(row, "spread.subsystems.1");
}

static void interleaved_subsystems_take_twice_the_pages_and_lines(void **state) {
    (void)state;
    json_t *interleaved = spread_when("i % 2");
    assert_near(number_at(interleaved, "pages"), 1024, 8);
    assert_near(number_at(interleaved, "lines"), 65536, 256);
    json_t *apart = spread_when("i < 65536");
    assert_near(number_at(apart, "pages"), 512, 8);
    assert_near(number_at(apart, "lines"), 32768, 256);
}

static void a_shared_string_counts_once(void **state) {
    (void)state;
    generate_trace("t.hdt", "op,id,size,key",
                   "for (i = 0; i < 1000; i++) print \"string\", i, 63, \"sword\"");
    json_t *rows = run_rows("t.hdt -b glibc,strings");
    assert_int_equal(number_at(rows, "0.spread.least_lines"), 1000);
    assert_int_equal(number_at(rows, "1.spread.least_lines"), 1);
}

static void the_map_shows_resident_pages_with_nothing_live(void **state) {
    (void)state;
    generate_trace("t.hdt", "op,id,size",
                   "for (i = 0; i < 4096; i++) print \"alloc\", i, 1024;"
                   "for (i = 0; i < 4096; i++) print \"free\", i, \"\";"
                   "print \"alloc\", 0, 8388608");
    json_t *row = member(run_rows("t.hdt -b roheap"), "0");
    assert_near(number_at(row, "heap_map.empty_bytes"), 4 * MIB, 0.3 * MIB);
    assert_near(number_at(row, "heap_map.pages_by_fill.4"), 2048, 2);
    assert_near(number_at(row, "heap_map.resident_bytes"), number_at(row, "peak_footprint_bytes"),
                0.1 * MIB);
    const char *cells = string_at(row, "heap_map.cells");
    double empty = 0;
    for (const char *cell = cells; *cell != '\0'; cell++) {
        empty += *cell == '.';
    }
    assert_near(empty / (double)strlen(cells), 1.0 / 3, 0.03);
}

static void the_report_draws_the_miss_curve(void **state) {
    (void)state;
    generate_trace("t.hdt", "op,id,size,key",
                   "for (i = 0; i < 40; i++) { print \"resource\", 1, 5000, i %% 8;"
                   "print \"free,1,,\" }");
    shell_ok("heapduel run t.hdt -b glibc,lru -n 1 -o r.json && heapduel report r.json -o out");
    assert_contains(shell_ok("cat out/t-cache.svg"), "keep everything");
    assert_contains(shell_ok("cat out/t-cache.dat"), "\n3 40000 40000 ");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_block_pinned_on_every_page_names_its_site),
        cmocka_unit_test(a_level_may_be_freed_after_the_next_mark),
        cmocka_unit_test(a_large_block_that_fills_its_pages_is_not_the_top_site),
        cmocka_unit_test(blocks_from_start_up_are_not_blamed),
        cmocka_unit_test(interleaved_subsystems_take_twice_the_pages_and_lines),
        cmocka_unit_test(a_shared_string_counts_once),
        cmocka_unit_test(the_map_shows_resident_pages_with_nothing_live),
        cmocka_unit_test(the_report_draws_the_miss_curve),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
