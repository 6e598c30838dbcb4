// The slow paths give the same blocks, so only cutting them off shows which path was taken.
#if !HD_DEBUG
#define hd_roheap_alloc_slow no_roheap_slow_path
#define hd_zone_alloc_level_slow no_level_slow_path
#define hd_zone_alloc_temp_slow no_temp_slow_path
#endif

#include "model.h"

#include <heapduel/zone.h>

#if !HD_DEBUG
#define CUT_OFF(name, Owner)                                                                       \
    void *name(struct Owner *owner, size_t size, size_t align) {                                   \
        (void)owner, (void)size, (void)align;                                                      \
        return NULL;                                                                               \
    }
CUT_OFF(no_roheap_slow_path, hd_roheap)
CUT_OFF(no_level_slow_path, hd_zone)
CUT_OFF(no_temp_slow_path, hd_zone)
#endif

static void every_usual_alignment_is_served_inline(void **state) {
    (void)state;
    hd_zone zone;
    assert_true(hd_zone_init(&zone, &(hd_zone_config){.size = 4096}));
    assert_non_null(hd_zone_alloc_outside(&zone, 8, 8)); // opens a page
    Blocks blocks = {0};
    static const size_t alignments[] = {0, 1, 2, 4, 8, 16, 0};
    for (size_t i = 0; i < COUNT_OF(alignments); i++) {
        size_t align = alignments[i];
        blocks_add(&blocks, hd_roheap_alloc(&zone.outside, 5, align), 5, align);
        blocks_add(&blocks, hd_zone_alloc_level(&zone, 5, align), 5, align);
        blocks_add(&blocks, hd_zone_alloc_temp(&zone, 5, align), 5, align);
    }
    blocks_truncate(&blocks, 0);
    hd_zone_destroy(&zone);
}

int test_inline_paths(void) {
    const struct CMUnitTest inline_paths[] = {
        cmocka_unit_test(every_usual_alignment_is_served_inline),
    };
    return cmocka_run_group_tests(inline_paths, NULL, NULL);
}
