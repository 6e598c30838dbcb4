#include "model.h"

#include <heapduel/lru.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static FILE *open_data(const char *root, const char *name) {
    char path[4096];
    snprintf(path, sizeof path, "%s/cache/%s", root, name);
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    return file;
}

// A record is a little-endian u32 time, u64 key, u32 size and an unused i64.
static hd_lru_counters replay(FILE *trace, size_t budget) {
    hd_lru cache;
    hd_lru_init(&cache, &(hd_lru_config){.budget = budget});
    rewind(trace);
    for (unsigned char record[24]; fread(record, sizeof record, 1, trace) == 1;) {
        size_t size = 0;
        for (int i = 15; i >= 12; i--) {
            size = size << 8 | record[i];
        }
        hd_lru_release(&cache, hd_lru_acquire(&cache, record + 4, 8, size, NULL, NULL));
    }
    hd_lru_counters counters = cache.counters;
    hd_lru_destroy(&cache);
    return counters;
}

static void matches_the_published_misses_of_libcachesim(void **state) {
    (void)state;
    const char *root = getenv("HEAPDUEL_TEST_DATA");
    if (!root) {
        print_message("skipped: HEAPDUEL_TEST_DATA is not set\n");
        skip();
    }
    FILE *expected = open_data(root, "EXPECTED.tsv");
    FILE *trace = open_data(root, "cloudPhysicsIO.oracleGeneral.bin");
    int budgets = 0;
    for (char line[200]; fgets(line, sizeof line, expected);) {
        size_t mib;
        uint64_t requests, misses, bytes;
        if (sscanf(line, "LRU %zu %" SCNu64 " %" SCNu64 " %" SCNu64, &mib, &requests, &misses,
                   &bytes) == 4) {
            hd_lru_counters counters = replay(trace, mib << 20);
            assert_int_equal(counters.hits + counters.misses, requests);
            assert_int_equal(counters.misses, misses);
            assert_int_equal(counters.missed_bytes, bytes);
            budgets++;
        }
    }
    assert_int_equal(budgets, 8);
    fclose(trace);
    fclose(expected);
}

// Resource n holds resource n - 1, as a material holds its textures.
static bool load_with_dependency(void *user, hd_lru_item *item, void *request) {
    (void)request;
    int number;
    memcpy(&number, hd_lru_name(item, NULL), sizeof number);
    hd_lru_outcome outcome;
    assert_null(hd_lru_acquire(user, &number, sizeof number, 1, NULL, &outcome));
    assert_int_equal(outcome, HD_LRU_LOAD_FAILED);
    if (number-- == 0) {
        return true;
    }
    item->value = hd_lru_acquire(user, &number, sizeof number, 1, NULL, NULL);
    return item->value != NULL;
}

static void release_dependency(void *user, hd_lru_item *item) {
    hd_lru_release(user, item->value);
}

static void callbacks_may_use_the_cache(void **state) {
    (void)state;
    Source source = {0};
    hd_lru cache;
    hd_lru_init(&cache, &(hd_lru_config){100, load_with_dependency, release_dependency, &cache,
                                         source_backing(&source)});
    int number = 100;
    assert_int_equal(hd_lru_prefetch(&cache, &number, sizeof number, 1, NULL), HD_LRU_LOAD_FAILED);
    assert_int_equal(hd_lru_count(&cache), 0);
    number = 99;
    assert_int_equal(hd_lru_prefetch(&cache, &number, sizeof number, 1, NULL), HD_LRU_LOADED);
    assert_int_equal(hd_lru_count(&cache), 100);
    hd_lru_set_budget(&cache, 10);
    assert_int_equal(hd_lru_count(&cache), 10);
    assert_true(hd_lru_check(&cache));
    number = 5;
    assert_non_null(hd_lru_acquire(&cache, &number, sizeof number, 1, NULL, NULL));
    hd_lru_clear(&cache);
    assert_int_equal(hd_lru_count(&cache), 6);
    hd_lru_destroy(&cache);
    assert_int_equal(source.live_bytes, 0);
    assert_int_equal(source.reports[HD_DOUBLE_FREE] + source.reports[HD_FOREIGN_POINTER], 0);
}

static void sizes_cannot_overflow(void **state) {
    (void)state;
    hd_lru cache;
    hd_lru_init(&cache, &(hd_lru_config){.budget = SIZE_MAX});
    hd_lru_item *item = hd_lru_acquire(&cache, "a", 1, SIZE_MAX - 1, NULL, NULL);
    assert_int_equal(hd_lru_prefetch(&cache, "b", 1, 2, NULL), HD_LRU_PINNED_FULL);
    assert_int_equal(hd_lru_prefetch(&cache, "b", SIZE_MAX, 1, NULL), HD_LRU_NO_MEMORY);
    hd_lru_release(&cache, item);
    assert_int_equal(hd_lru_prefetch(&cache, "b", 1, 2, NULL), HD_LRU_LOADED);
    assert_int_equal(hd_lru_stats(&cache).used, 2);
    hd_lru_destroy(&cache);
}

static void check_detects_corruption(void **state) {
    (void)state;
    hd_lru cache;
    hd_lru_init(&cache, &(hd_lru_config){.budget = 100});
    hd_lru_item *item = hd_lru_acquire(&cache, "town", 4, 10, NULL, NULL);
    hd_lru_release(&cache, item);
    assert_detects(hd_lru_check(&cache), item->size, 1);
    assert_detects(hd_lru_check(&cache), item->pins, 1);
    assert_detects(hd_lru_check(&cache), item->links.older, 1);
    assert_detects(hd_lru_check(&cache), cache.pinned, 1);
    hd_lru_destroy(&cache);
}

int test_lru(void) {
    const struct CMUnitTest lru[] = {
        cmocka_unit_test(matches_the_published_misses_of_libcachesim),
        cmocka_unit_test(callbacks_may_use_the_cache),
        cmocka_unit_test(sizes_cannot_overflow),
        cmocka_unit_test(check_detects_corruption),
    };
    return cmocka_run_group_tests(lru, NULL, NULL);
}
