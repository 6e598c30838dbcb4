#include "model.h"

#include <heapduel/roheap.h>
#include <string.h>

static void scenario(Source *source, uint64_t seed) {
    static const size_t page_sizes[] = {0, 100, 1000, 4096};
    hd_roheap heap;
    hd_roheap_init(&heap, &(hd_roheap_config){page_sizes[seed % 4], source_backing(source)});
    Blocks blocks = {0};
    size_t failures = 0;
    size_t peak = 0;
    for (int step = 0; step < 250; step++) {
        size_t before = hd_roheap_stats(&heap).used;
        if (random_below(&seed, 80) == 0) {
            blocks_truncate(&blocks, 0);
            (random_below(&seed, 3) ? hd_roheap_reset : hd_roheap_free_all)(&heap);
            assert_int_equal(hd_roheap_stats(&heap).used, 0);
            continue;
        }
        size_t size = random_size(&seed, 6000);
        size_t align = random_align(&seed);
        void *block = hd_roheap_alloc(&heap, size, align);
        hd_stats stats = hd_roheap_stats(&heap);
        if (source_refused(source)) {
            assert_null(block);
            assert_int_equal(stats.used, before);
            failures++;
        } else {
            blocks_add(&blocks, block, size, align);
            assert_in_range(stats.used - before, size, size + align + 16);
        }
        peak = stats.used > peak ? stats.used : peak;
        assert_int_equal(stats.peak, peak);
        assert_int_equal(stats.failures, failures);
        assert_in_range(stats.capacity, stats.used, source->live_bytes);
        assert_true(hd_roheap_check(&heap));
    }
    blocks_truncate(&blocks, 0);
    hd_roheap_free_all(&heap);
}

static void follows_its_model(void **state) {
    (void)state;
    with_every_failure(scenario);
}

static void reset_keeps_pages(void **state) {
    (void)state;
    Source source = {0};
    hd_roheap heap;
    hd_roheap_init(&heap, &(hd_roheap_config){4096, source_backing(&source)});
    size_t requests = 0;
    for (int pass = 0; pass < 2; pass++) {
        requests = source.requests;
        for (int i = 0; i < 1000; i++) {
            assert_non_null(hd_roheap_alloc(&heap, 40, 8));
        }
        hd_roheap_reset(&heap);
    }
    assert_int_equal(source.requests, requests);
    char *first = hd_roheap_alloc(&heap, 8, 8);
    assert_non_null(hd_roheap_alloc(&heap, 4097, 8));
    assert_ptr_equal(hd_roheap_alloc(&heap, 8, 8), first + 8);
    hd_roheap_free_all(&heap);
}

static void reuses_large_blocks_of_the_same_size(void **state) {
    (void)state;
    Source source = {0};
    hd_roheap heap;
    hd_roheap_init(&heap, &(hd_roheap_config){4096, source_backing(&source)});
    static const size_t sizes[] = {5000, 6000, 7000};
    void *blocks[COUNT_OF(sizes)];
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        blocks[i] = hd_roheap_alloc(&heap, sizes[i], 8);
    }
    hd_roheap_reset(&heap);
    hd_roheap_reset(&heap);
    assert_detects(hd_roheap_check(&heap), heap.spares.bytes, 1);
    for (size_t i = COUNT_OF(sizes) - 1; i > 0; i--) {
        assert_ptr_equal(hd_roheap_alloc(&heap, sizes[i], 8), blocks[i]);
        memset(blocks[i], 1, sizes[i]);
        assert_true(hd_roheap_check(&heap));
    }
    assert_int_equal(source.requests, COUNT_OF(sizes));
    assert_int_equal(hd_roheap_stats(&heap).capacity, 18000);
    hd_roheap_reset(&heap);
    assert_int_equal(hd_roheap_stats(&heap).capacity, 13000);
    assert_int_equal((uintptr_t)hd_roheap_alloc(&heap, 6000, 256) % 256, 0);
    hd_roheap_free_all(&heap);
    assert_int_equal(source.live_bytes, 0);
}

static void spares_make_way_for_other_requests(void **state) {
    (void)state;
    static char memory[10000];
    static const size_t next_sizes[] = {9001, 4000};
    hd_buffer buffer;
    hd_roheap heap;
    hd_roheap_init(&heap,
                   &(hd_roheap_config){4096, hd_buffer_backing(&buffer, memory, sizeof memory)});
    for (size_t i = 0; i < COUNT_OF(next_sizes); i++) {
        assert_non_null(hd_roheap_alloc(&heap, 9000, 8));
        hd_roheap_reset(&heap);
        assert_non_null(hd_roheap_alloc(&heap, next_sizes[i], 8));
        assert_int_equal(hd_roheap_stats(&heap).capacity, next_sizes[i]);
        hd_roheap_free_all(&heap);
    }
}

static void starts_small_and_packs_text(void **state) {
    (void)state;
    hd_roheap heap;
    hd_roheap_init(&heap, NULL);
    assert_int_equal(hd_roheap_stats(&heap).capacity, 0);
    for (int i = 0; i < 10; i++) {
        assert_non_null(hd_roheap_alloc(&heap, 3, 1));
        assert_non_null(hd_roheap_alloc(&heap, 8, 8));
    }
    assert_int_equal(hd_roheap_stats(&heap).used, 110);
    assert_int_equal(hd_roheap_stats(&heap).capacity, 1024);
    uintptr_t far_aligned = (uintptr_t)hd_roheap_alloc(&heap, 1, 1 << 20);
    assert_true(far_aligned && far_aligned % (1 << 20) == 0);
    hd_roheap_free_all(&heap);
}

static void refuses_impossible_requests(void **state) {
    (void)state;
    Source source = {0};
    hd_roheap heap;
    hd_roheap_init(&heap, &(hd_roheap_config){.backing = source_backing(&source)});
    assert_non_null(hd_roheap_alloc(&heap, 8, 8));
    const size_t half = SIZE_MAX / 2 + 1;
    const size_t requests[][2] = {{SIZE_MAX, 1},
                                  {SIZE_MAX, 8},
                                  {SIZE_MAX - 7, 16},
                                  {SIZE_MAX - 99, 8},
                                  {half, half},
                                  {1, half},
                                  {8, 3},
                                  {8, 12},
                                  {half - 9999, half / 2}};
    for (size_t i = 0; i < COUNT_OF(requests); i++) {
        assert_null(hd_roheap_alloc(&heap, requests[i][0], requests[i][1]));
    }
    assert_int_equal(hd_roheap_stats(&heap).failures, COUNT_OF(requests));
    assert_int_equal(hd_roheap_stats(&heap).used, 8);
    hd_roheap_free_all(&heap);
}

static void check_detects_corruption(void **state) {
    (void)state;
    hd_roheap heap;
    hd_roheap_init(&heap, NULL);
    hd_roheap_alloc(&heap, 8, 8);
    assert_detects(hd_roheap_check(&heap), heap.cursor, 4096);
    assert_detects(hd_roheap_check(&heap), heap.end, 16);
    assert_detects(hd_roheap_check(&heap), heap.pages.bytes, 1);
    assert_detects(hd_roheap_check(&heap), heap.used_elsewhere, 4096);
    hd_roheap_free_all(&heap);
}

int test_roheap(void) {
    const struct CMUnitTest roheap[] = {
        cmocka_unit_test(follows_its_model),
        cmocka_unit_test(reset_keeps_pages),
        cmocka_unit_test(reuses_large_blocks_of_the_same_size),
        cmocka_unit_test(spares_make_way_for_other_requests),
        cmocka_unit_test(starts_small_and_packs_text),
        cmocka_unit_test(refuses_impossible_requests),
        cmocka_unit_test(check_detects_corruption),
    };
    return cmocka_run_group_tests(roheap, NULL, NULL);
}
