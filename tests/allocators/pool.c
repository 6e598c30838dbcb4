#include "model.h"

#include <heapduel/poolset.h>

typedef struct Particle {
    _Alignas(64) float position[3];
} Particle;
HD_POOL_SINGLETON(Particle);

static void pool_scenario(Source *source, uint64_t seed) {
    hd_pool_config config = {.fixed = seed % 3 == 0, .backing = source_backing(source)};
    config.reserve = config.fixed || seed % 2 ? 20 : 0;
    config.block_size = 1 + random_below(&seed, 200);
    config.align = random_align(&seed);
    config.chunk_size = random_below(&seed, 2) * 300;
    hd_pool pool;
    size_t failures = !hd_pool_init(&pool, &config);
    assert_int_equal(failures, source_refused(source));
    size_t reserved = failures ? 0 : config.reserve;
    size_t peak = 0;
    Blocks blocks = {0};
    for (int step = 0; step < 400; step++) {
        size_t choice = random_below(&seed, 150);
        size_t requests = source->requests;
        if (choice == 0) {
            blocks_truncate(&blocks, 0);
            hd_pool_clear(&pool);
        } else if (choice == 1) {
            bool done = hd_pool_reserve(&pool, reserved + 7);
            assert_int_equal(done, !source_refused(source));
            reserved += done ? 7 : 0;
            failures += !done;
        } else if (choice < 55 && blocks.count) {
            hd_pool_return(&pool, blocks_remove(&blocks, random_below(&seed, blocks.count)).start);
        } else {
            void *block = hd_pool_take(&pool);
            assert_true(blocks.count >= reserved || source->requests == requests);
            if (source_refused(source) || (config.fixed && blocks.count == reserved)) {
                assert_null(block);
                failures++;
            } else {
                blocks_add(&blocks, block, config.block_size, config.align ? config.align : 4);
                assert_true(hd_pool_owns(&pool, block));
            }
        }
        peak = blocks.count > peak ? blocks.count : peak;
        hd_stats stats = hd_pool_stats(&pool);
        assert_int_equal(stats.used, blocks.count * pool.block_size);
        assert_int_equal(stats.peak, peak * pool.block_size);
        assert_int_equal(stats.failures, failures);
        assert_in_range(stats.capacity, stats.peak, source->live_bytes);
        assert_true(hd_pool_check(&pool));
    }
    blocks_truncate(&blocks, 0);
    hd_pool_clear(&pool);
    hd_pool_destroy(&pool);
}

static void set_scenario(Source *source, uint64_t seed) {
    size_t step = (size_t)8 << seed % 3;
    hd_poolset set;
    assert_true(hd_poolset_init(&set, &(hd_poolset_config){step, 250, 0, source_backing(source)}));
    Blocks blocks = {0};
    size_t failures = 0;
    for (int round = 0; round < 300; round++) {
        if (blocks.count && random_below(&seed, 3) == 0) {
            Block block = blocks_remove(&blocks, random_below(&seed, blocks.count));
            hd_poolset_free(&set, block.start, block.size);
            continue;
        }
        size_t size = random_size(&seed, 400);
        void *block = hd_poolset_alloc(&set, size);
        if (source_refused(source) || size > 250) {
            assert_null(block);
            failures++;
        } else {
            blocks_add(&blocks, block, size, step);
            assert_true(hd_pool_owns(&set.pools[hd_poolset_index(&set, size)], block));
        }
        hd_stats stats = hd_poolset_stats(&set);
        assert_in_range(stats.used, blocks.bytes, blocks.bytes + blocks.count * step);
        assert_int_equal(stats.failures, failures);
        assert_true(hd_poolset_check(&set));
    }
    blocks_truncate(&blocks, 0);
    hd_poolset_clear(&set);
    hd_poolset_destroy(&set);
}

static void pool_follows_its_model(void **state) {
    (void)state;
    with_every_failure(pool_scenario);
}

static void set_follows_its_model(void **state) {
    (void)state;
    with_every_failure(set_scenario);
}

static void refuses_impossible_configurations(void **state) {
    (void)state;
    const hd_pool_config pools[] = {
        {.block_size = SIZE_MAX},
        {.block_size = 8, .align = 24},
        {.block_size = 16, .reserve = SIZE_MAX / 16 + 2, .fixed = true}};
    for (size_t i = 0; i < COUNT_OF(pools); i++) {
        hd_pool pool;
        assert_false(hd_pool_init(&pool, &pools[i]));
        assert_null(hd_pool_take(&pool));
        assert_true(hd_pool_check(&pool));
        hd_pool_destroy(&pool);
    }
    const hd_poolset_config sets[] = {{.step = 2}, {.step = 24}, {.max_size = 1025}};
    for (size_t i = 0; i < COUNT_OF(sets); i++) {
        hd_poolset set;
        assert_false(hd_poolset_init(&set, &sets[i]));
        assert_null(hd_poolset_alloc(&set, 0));
        hd_poolset_destroy(&set);
    }
}

static void a_singleton_works_started_or_not(void **state) {
    (void)state;
    Particle *particle = Particle_take();
    assert_true(particle && (uintptr_t)particle % 64 == 0);
    Particle_return(particle);
    Particle_return(NULL);
    assert_true(Particle_pool_start(&(hd_pool_config){.reserve = 1, .fixed = true}));
    particle = Particle_take();
    assert_null(Particle_take());
    hd_pool_clear(Particle_pool());
    assert_ptr_equal(Particle_take(), particle);
    Particle_return(particle);
    hd_pool_destroy(Particle_pool());
}

static void check_detects_corruption(void **state) {
    (void)state;
    hd_poolset set;
    hd_poolset_init(&set, NULL);
    hd_pool *pool = &set.pools[1];
    hd_poolset_free(&set, hd_poolset_alloc(&set, 32), 32);
    assert_detects(hd_poolset_check(&set), pool->cursor, 8);
    assert_detects(hd_poolset_check(&set), pool->chunks.bytes, 32);
    void *block = pool->returned;
    pool->returned = (char *)block + 32;
    assert_false(hd_pool_check(pool));
    pool->returned = block;
    if (!HD_DEBUG) {
        hd_pool_return(pool, block); // a second time, which makes the list a loop
        assert_false(hd_pool_check(pool));
    }
    hd_poolset_destroy(&set);
}

int test_pool(void) {
    const struct CMUnitTest pool[] = {
        cmocka_unit_test(pool_follows_its_model),
        cmocka_unit_test(set_follows_its_model),
        cmocka_unit_test(refuses_impossible_configurations),
        cmocka_unit_test(a_singleton_works_started_or_not),
        cmocka_unit_test(check_detects_corruption),
    };
    return cmocka_run_group_tests(pool, NULL, NULL);
}
