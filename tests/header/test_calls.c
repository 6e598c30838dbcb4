// The functions of the header that campaign.json gives.
#include "advice.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum { ZONE_BYTES = 4 << 20, CACHE_BYTES = 8 << 20 };

static int start(void **state) {
    (void)state;
    return !advice_start();
}

static int stop(void **state) {
    (void)state;
    advice_stop();
    return 0;
}

static void check_escape(advice_subsystem subsystem, void (*mark)(void)) {
    void *escaped = advice_alloc(subsystem, 64);
    mark();
    void *next = advice_alloc(subsystem, 64);
    assert_ptr_not_equal(next, escaped);
    advice_free(subsystem, escaped, 64);
    advice_free(subsystem, next, 64);
    advice_free(subsystem, NULL, 64);
    mark();
    assert_ptr_equal(advice_alloc(subsystem, 64), escaped);
}

static void an_escape_pins_its_region_until_it_is_freed(void **state) {
    (void)state;
    check_escape(ADVICE_FOR_PARSER, advice_end_frame);
    check_escape(ADVICE_FOR_SETTINGS, advice_end_frame);
    check_escape(ADVICE_FOR_SCENERY, advice_start_level);
}

static void temporaries_pop(void **state) {
    (void)state;
    void *first = advice_alloc(ADVICE_FOR_SETTINGS, 100);
    advice_free(ADVICE_FOR_SETTINGS, first, 100);
    assert_ptr_equal(advice_alloc(ADVICE_FOR_SETTINGS, 100), first);
}

static bool lands_in_zone(advice_subsystem subsystem, size_t size) {
    void *block = advice_alloc(subsystem, size);
    assert_non_null(block);
    bool inside = advice_is_in_zone(subsystem, block);
    advice_free(subsystem, block, size);
    return inside;
}

static void malloc_takes_what_the_zone_cannot(void **state) {
    (void)state;
    assert_true(lands_in_zone(ADVICE_FOR_DEFINITIONS, 64));
    assert_true(lands_in_zone(ADVICE_FOR_SCENERY, ZONE_BYTES / 2));
    assert_false(lands_in_zone(ADVICE_FOR_SCENERY, ZONE_BYTES / 2));
    assert_false(lands_in_zone(ADVICE_FOR_SETTINGS, ZONE_BYTES / 2));
    advice_start_level();
    assert_false(lands_in_zone(ADVICE_FOR_DEFINITIONS, 64));
    assert_true(lands_in_zone(ADVICE_FOR_SCENERY, ZONE_BYTES / 2));
}

static void a_pool_is_reserved_and_stops_at_its_limit(void **state) {
    (void)state;
    const hd_poolset *pools = &advice_unit_of(ADVICE_FOR_BULLETS)->pools;
    assert_true(hd_poolset_stats(pools).capacity >= 500 * 32);
    void *block = advice_alloc(ADVICE_FOR_BULLETS, 40);
    assert_int_equal(hd_poolset_stats(pools).used, 48);
    block = advice_realloc(ADVICE_FOR_BULLETS, block, 40, 41);
    assert_int_equal(hd_poolset_stats(pools).used, 0);
    advice_free(ADVICE_FOR_BULLETS, block, 41);
}

static void blocks_keep_their_bytes_through_resizes_and_marks(void **state) {
    (void)state;
    enum { SLOTS = 4 * (ADVICE_MALLOC + 1), LARGEST = 4096 };
    unsigned char *blocks[SLOTS] = {NULL};
    size_t sizes[SLOTS] = {0};
    unsigned seed = 1;
    for (int step = 0; step < 100000; step++) {
        int slot = rand_r(&seed) % SLOTS;
        advice_subsystem subsystem = (advice_subsystem)(slot / 4);
        size_t size = (size_t)(rand_r(&seed) % (step % 4 != 0 ? 64 : LARGEST));
        if (rand_r(&seed) % 2 == 0) {
            advice_free(subsystem, blocks[slot], sizes[slot]);
            blocks[slot] = NULL;
            sizes[slot] = 0;
            advice_start_level();
            continue;
        }
        size_t kept = blocks[slot] == NULL ? 0 : size < sizes[slot] ? size : sizes[slot];
        blocks[slot] = advice_realloc(subsystem, blocks[slot], sizes[slot], size);
        assert_true(blocks[slot] != NULL && (uintptr_t)blocks[slot] % HD_ALIGN == 0);
        for (size_t i = 0; i < kept; i++) {
            assert_int_equal(blocks[slot][i], slot);
        }
        memset(blocks[slot], slot, sizes[slot] = size);
    }
    for (int slot = 0; slot < SLOTS; slot++) {
        advice_free((advice_subsystem)(slot / 4), blocks[slot], sizes[slot]);
    }
}

static void strings_are_shared_only_where_advised(void **state) {
    (void)state;
    for (advice_subsystem subsystem = 0; subsystem <= ADVICE_MALLOC; subsystem++) {
        const char *first = advice_string(subsystem, "sword,30", 5);
        const char *second = advice_string(subsystem, "sword", 5);
        assert_int_equal(first == second,
                         subsystem == ADVICE_FOR_NAMES || subsystem == ADVICE_FOR_TABLES);
        advice_release_string(subsystem, second, 5);
        assert_string_equal(first, "sword");
        advice_release_string(subsystem, first, 5);
    }
}

static bool count_load(void *data, size_t size, const char *name, void *loads) {
    (void)data, (void)size;
    ++*(int *)loads;
    return strcmp(name, "missing") != 0;
}

static int loads_for_two_requests(advice_subsystem subsystem, const char *name, size_t size) {
    int loads = 0;
    for (int i = 0; i < 2; i++) {
        advice_resource resource = advice_acquire(subsystem, name, size, count_load, &loads);
        assert_int_equal(resource.data == NULL, strcmp(name, "missing") == 0);
        advice_release(subsystem, resource);
    }
    return loads;
}

static void a_cache_keeps_what_loads_and_fits(void **state) {
    (void)state;
    assert_int_equal(loads_for_two_requests(ADVICE_FOR_TEXTURES, "town", 1000), 1);
    assert_int_equal(loads_for_two_requests(ADVICE_FOR_TEXTURES, "world", CACHE_BYTES + 1), 2);
    assert_int_equal(loads_for_two_requests(ADVICE_FOR_TEXTURES, "missing", 1000), 2);
    assert_int_equal(loads_for_two_requests(ADVICE_FOR_MISSILES, "town", 1000), 2);
    assert_int_equal(loads_for_two_requests(ADVICE_FOR_MISSILES, "missing", 1000), 2);
}

#define STARTED(test) cmocka_unit_test_setup_teardown(test, start, stop)

int main(void) {
    const struct CMUnitTest tests[] = {
        STARTED(an_escape_pins_its_region_until_it_is_freed),
        STARTED(temporaries_pop),
        STARTED(malloc_takes_what_the_zone_cannot),
        STARTED(a_pool_is_reserved_and_stops_at_its_limit),
        STARTED(blocks_keep_their_bytes_through_resizes_and_marks),
        STARTED(strings_are_shared_only_where_advised),
        STARTED(a_cache_keeps_what_loads_and_fits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
