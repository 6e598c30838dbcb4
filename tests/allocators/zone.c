#include "model.h"

#include <heapduel/zone.h>

enum { SIZE = 2048 };

// The model predicts every address, as an offset into this block.
static _Alignas(256) unsigned char memory[SIZE];

typedef struct Model {
    hd_zone zone;
    Source *source;
    uint64_t random;
    size_t floor, low, high;
    size_t failures, peak, level_peak, temp_peak;
    bool locked;
    Blocks global, level, temp, outside;
    hd_zone_mark mark;
    size_t mark_high, mark_count; // mark_high is 0 if there is no good mark
} Model;

static size_t round_up(size_t value, size_t unit) {
    return (value + unit - 1) / unit * unit;
}

static void raise_to(size_t *peak, size_t value) {
    *peak = value > *peak ? value : *peak;
}

static void alloc_low(Model *model, bool global, size_t size, size_t align) {
    void *block = (global ? hd_zone_alloc_global : hd_zone_alloc_level)(&model->zone, size, align);
    size_t start = round_up(model->low, align ? align : HD_ALIGN);
    size_t end = start + round_up(size ? size : 1, 8);
    if (end > model->high || (global && (model->locked || model->level.count))) {
        assert_null(block);
        model->failures++;
        return;
    }
    assert_ptr_equal(block, memory + start);
    blocks_add(global ? &model->global : &model->level, block, size, align);
    model->low = end;
    model->floor = global ? end : model->floor;
}

static void alloc_temp(Model *model, size_t size, size_t align) {
    void *block = hd_zone_alloc_temp(&model->zone, size, align);
    size_t unit = align > HD_ALIGN ? align : HD_ALIGN;
    size_t needed = size ? size : 1;
    if (round_up(model->low, unit) + needed > model->high) {
        assert_null(block);
        model->failures++;
        return;
    }
    model->high = (model->high - needed) / unit * unit;
    assert_ptr_equal(block, memory + model->high);
    blocks_add(&model->temp, block, size, align);
}

static void alloc_outside(Model *model, size_t size, size_t align) {
    void *block = hd_zone_alloc_outside(&model->zone, size, align);
    if (source_refused(model->source)) {
        assert_null(block);
        model->failures++;
    } else {
        assert_true((uintptr_t)block - (uintptr_t)memory >= SIZE);
        blocks_add(&model->outside, block, size, align);
    }
}

static void pop(Model *model) {
    Blocks *temp = &model->temp;
    if (temp->count > 1) {
        assert_false(hd_zone_pop_temp(&model->zone, temp->at[0].start, temp->at[0].size));
    }
    if (temp->count && temp->at[temp->count - 1].start == memory + model->high) {
        Block block = blocks_remove(temp, temp->count - 1);
        assert_true(hd_zone_pop_temp(&model->zone, block.start, block.size));
        model->high += round_up(block.size ? block.size : 1, HD_ALIGN);
    }
}

static void mark_or_rewind(Model *model) {
    if (model->mark_high && random_below(&model->random, 2)) {
        blocks_truncate(&model->temp, model->mark_count);
        hd_zone_rewind_temp(&model->zone, model->mark);
        model->high = model->mark_high;
    } else {
        model->mark = hd_zone_mark_temp(&model->zone);
        model->mark_high = model->high;
        model->mark_count = model->temp.count;
    }
}

static void end_level(Model *model) {
    blocks_truncate(&model->level, 0);
    blocks_truncate(&model->outside, 0);
    model->low = model->floor;
    if (random_below(&model->random, 2)) {
        hd_zone_drop_level(&model->zone);
    } else {
        blocks_truncate(&model->temp, 0);
        hd_zone_change_level(&model->zone);
        model->high = SIZE;
    }
    assert_int_equal(model->source->live_bytes, 0);
}

static void compare(Model *model) {
    size_t used = model->low + SIZE - model->high;
    raise_to(&model->peak, used);
    raise_to(&model->level_peak, model->low - model->floor);
    raise_to(&model->temp_peak, SIZE - model->high);
    hd_stats stats = hd_zone_stats(&model->zone);
    hd_zone_regions peaks = hd_zone_peaks(&model->zone);
    assert_int_equal(stats.used, used);
    assert_int_equal(stats.peak, model->peak);
    assert_int_equal(stats.capacity, SIZE);
    assert_int_equal(stats.failures, model->failures);
    assert_int_equal(peaks.global, model->floor);
    assert_int_equal(peaks.level, model->level_peak);
    assert_int_equal(peaks.temp, model->temp_peak);
    assert_true(hd_zone_used(&model->zone).outside >= model->outside.bytes);
    assert_true(hd_zone_check(&model->zone));
}

static void scenario(Source *source, uint64_t seed) {
    Model model = {.source = source, .random = seed, .high = SIZE};
    assert_true(hd_zone_init(&model.zone, &(hd_zone_config){SIZE, memory, source_backing(source)}));
    for (int step = 0; step < 500; step++) {
        size_t size = random_size(&model.random, 900);
        size_t align = random_align(&model.random);
        size_t choice = step < 4 ? 0 : random_below(&model.random, 50);
        if (step == 200) {
            hd_zone_lock(&model.zone);
            model.locked = true;
        } else if (choice < 18) {
            alloc_low(&model, choice < 3, size, align);
        } else if (choice < 34) {
            alloc_temp(&model, size, align);
        } else if (choice < 42) {
            pop(&model);
        } else if (choice < 46) {
            mark_or_rewind(&model);
        } else if (choice < 49) {
            alloc_outside(&model, size, align);
        } else {
            end_level(&model);
        }
        model.mark_high = model.high > model.mark_high ? 0 : model.mark_high;
        compare(&model);
    }
    end_level(&model);
    blocks_truncate(&model.global, 0);
    hd_zone_destroy(&model.zone);
}

static void follows_its_model(void **state) {
    (void)state;
    with_every_failure(scenario);
}

static bool fits(hd_zone *zone) {
    bool fitted = hd_zone_alloc_global(zone, 100, 0) && hd_zone_alloc_level(zone, 500, 0) &&
                  hd_zone_alloc_temp(zone, 10, 0);
    hd_zone_change_level(zone);
    return fitted && hd_zone_alloc_temp(zone, 600, 0) && hd_zone_alloc_level(zone, 20, 0);
}

static void the_peak_is_the_smallest_block_that_fits(void **state) {
    (void)state;
    hd_zone zone;
    assert_true(hd_zone_init(&zone, NULL) && fits(&zone));
    size_t needed = round_up(hd_zone_stats(&zone).peak, HD_ALIGN);
    hd_zone_destroy(&zone);
    for (size_t less = 0; less <= HD_ALIGN; less += HD_ALIGN) {
        assert_true(hd_zone_init(&zone, &(hd_zone_config){.size = needed - less}));
        assert_int_equal(fits(&zone), less == 0);
        hd_zone_destroy(&zone);
    }
}

static void without_a_block_it_refuses_everything(void **state) {
    (void)state;
    Source source = {.refuse = 1};
    const hd_zone_config configs[] = {{.backing = source_backing(&source)},
                                      {.size = SIZE_MAX},
                                      {.size = 20, .buffer = memory + 1}};
    for (size_t i = 0; i < COUNT_OF(configs); i++) {
        hd_zone zone;
        assert_false(hd_zone_init(&zone, &configs[i]));
        assert_null(hd_zone_alloc_level(&zone, 1, 1));
        assert_null(hd_zone_alloc_temp(&zone, 1, 1));
        assert_int_equal(hd_zone_stats(&zone).failures, 3);
        assert_true(hd_zone_check(&zone));
        hd_zone_destroy(&zone);
    }
}

static void check_detects_corruption(void **state) {
    (void)state;
    hd_zone zone;
    hd_zone_init(&zone, &(hd_zone_config){.size = SIZE});
    assert_detects(hd_zone_check(&zone), zone.low, SIZE + 8);
    assert_detects(hd_zone_check(&zone), zone.high, 16);
    assert_detects(hd_zone_check(&zone), zone.floor, 8);
    hd_zone_destroy(&zone);
}

int test_zone(void) {
    const struct CMUnitTest zone[] = {
        cmocka_unit_test(follows_its_model),
        cmocka_unit_test(the_peak_is_the_smallest_block_that_fits),
        cmocka_unit_test(without_a_block_it_refuses_everything),
        cmocka_unit_test(check_detects_corruption),
    };
    return cmocka_run_group_tests(zone, NULL, NULL);
}
