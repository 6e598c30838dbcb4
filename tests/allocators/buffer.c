#include "model.h"

#include <heapduel/strings.h>

#include <stdio.h>

static _Alignas(16) unsigned char memory[16 * 1024];

static void freed_space_merges_back_into_one_gap(void **state) {
    (void)state;
    hd_buffer buffer;
    hd_backing backing = hd_buffer_backing(&buffer, memory + 3, sizeof memory - 3);
    Blocks blocks = {0};
    uint64_t random = 1;
    for (int step = 0; step < 5000 || blocks.count; step++) {
        size_t size = random_size(&random, 3000);
        unsigned char *start = step < 5000 && blocks.count < 200 && random_below(&random, 3)
                                   ? backing.alloc(backing.user, size)
                                   : NULL;
        if (start) {
            assert_true(start >= memory + 3 && start + size <= memory + sizeof memory);
            blocks_add(&blocks, start, size, 0);
        } else if (blocks.count) {
            Block block = blocks_remove(&blocks, random_below(&random, blocks.count));
            backing.free(backing.user, block.start, block.size);
        }
    }
    assert_null(backing.alloc(backing.user, SIZE_MAX));
    assert_null(backing.alloc(backing.user, sizeof memory - 15));
    assert_ptr_equal(backing.alloc(backing.user, sizeof memory - 16), memory + 16);
}

static void a_full_buffer_leaves_a_table_whole(void **state) {
    (void)state;
    hd_buffer buffer;
    hd_roheap heap;
    hd_strings table;
    hd_backing backing = hd_buffer_backing(&buffer, memory, sizeof memory);
    hd_roheap_init(&heap, &(hd_roheap_config){.backing = backing});
    hd_strings_init(&table, &(hd_strings_config){.heap = &heap, .backing = backing});
    char text[16];
    int count = 0;
    do {
        snprintf(text, sizeof text, "item %d", count++);
    } while (hd_strings_intern_cstr(&table, text));
    assert_in_range(count, 100, sizeof memory / 16);
    assert_true(hd_strings_check(&table));
    assert_string_equal(hd_strings_intern_cstr(&table, "item 7"), "item 7");
    hd_strings_destroy(&table);
    hd_roheap_free_all(&heap);
    assert_non_null(backing.alloc(backing.user, sizeof memory));
}

enum { BLOCK = 32, MOST_OVERHEAD = 400 };

static void a_heap_and_a_pool_use_a_buffer_to_its_end(void **state) {
    (void)state;
    for (size_t size = 1024; size <= sizeof memory; size += 1000) {
        hd_buffer buffer;
        hd_backing backing = hd_buffer_backing(&buffer, memory, size);
        hd_roheap heap;
        hd_roheap_init(&heap, &(hd_roheap_config){.backing = backing});
        while (hd_roheap_alloc(&heap, BLOCK, 0)) {
            assert_true(hd_roheap_check(&heap));
        }
        assert_in_range(hd_roheap_stats(&heap).used, size - MOST_OVERHEAD, size);
        hd_roheap_free_all(&heap);

        hd_pool pool;
        assert_true(
            hd_pool_init(&pool, &(hd_pool_config){.block_size = BLOCK, .backing = backing}));
        while (hd_pool_take(&pool)) {
            assert_true(hd_pool_check(&pool));
        }
        assert_in_range(hd_pool_stats(&pool).used, size - MOST_OVERHEAD, size);
        hd_pool_clear(&pool);
        hd_pool_destroy(&pool);
    }
}

int test_buffer(void) {
    const struct CMUnitTest buffer[] = {
        cmocka_unit_test(freed_space_merges_back_into_one_gap),
        cmocka_unit_test(a_heap_and_a_pool_use_a_buffer_to_its_end),
        cmocka_unit_test(a_full_buffer_leaves_a_table_whole),
    };
    return cmocka_run_group_tests(buffer, NULL, NULL);
}
