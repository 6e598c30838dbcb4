#include "model.h"

#include <heapduel/lru.h>
#include <heapduel/strings.h>
#include <heapduel/zone.h>

#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

// Reading through this would crash.
static void *volatile wild = (void *)4096;

#define assert_reports(source, kind, call)                                                         \
    do {                                                                                           \
        size_t before = (source).reports[kind];                                                    \
        call;                                                                                      \
        assert_int_equal((source).reports[kind], before + 1);                                      \
    } while (0)

static void pool_misuse(void **state) {
    (void)state;
    Source source = {0};
    hd_poolset set;
    hd_poolset_init(&set, &(hd_poolset_config){.backing = source_backing(&source)});
    char *block = hd_poolset_alloc(&set, 32);
    assert_reports(source, HD_FOREIGN_POINTER, hd_poolset_free(&set, wild, 32));
    assert_reports(source, HD_FOREIGN_POINTER, hd_poolset_free(&set, block + 1, 32));
    assert_reports(source, HD_FOREIGN_POINTER, hd_poolset_free(&set, block, 64));
    assert_reports(source, HD_FOREIGN_POINTER, hd_poolset_free(&set, block, 9999));
    hd_poolset_free(&set, block, 32);
    assert_reports(source, HD_DOUBLE_FREE, hd_poolset_free(&set, block, 32));
    block = hd_poolset_alloc(&set, 32);
    hd_poolset_clear(&set);
    assert_reports(source, HD_DOUBLE_FREE, hd_poolset_free(&set, block, 32));
    assert_true(hd_poolset_check(&set));
    hd_poolset_alloc(&set, 32);
    assert_reports(source, HD_LEAK, hd_poolset_destroy(&set));
    assert_int_equal(source.live_bytes, 0);
}

static void zone_misuse(void **state) {
    (void)state;
    Source source = {0};
    hd_zone zone, other;
    hd_zone_init(&zone, &(hd_zone_config){.size = 4096, .backing = source_backing(&source)});
    hd_zone_init(&other, &(hd_zone_config){.size = 4096});
    hd_zone_mark marks[40];
    for (size_t i = 0; i < COUNT_OF(marks); i++) {
        marks[i] = hd_zone_mark_temp(&zone);
        hd_zone_alloc_temp(&zone, 32, 0);
    }
    hd_zone_rewind_temp(&zone, marks[1]);
    assert_reports(source, HD_STALE_MARK, hd_zone_rewind_temp(&zone, marks[2]));
    // The same position and depth again, over other data.
    hd_zone_alloc_temp(&zone, 32, 0);
    hd_zone_mark_temp(&zone);
    assert_reports(source, HD_STALE_MARK, hd_zone_rewind_temp(&zone, marks[2]));
    assert_reports(source, HD_FOREIGN_POINTER,
                   hd_zone_rewind_temp(&zone, hd_zone_mark_temp(&other)));
    assert_int_equal(hd_zone_used(&zone).temp, 64);
    hd_zone_change_level(&zone);
    hd_zone_alloc_temp(&zone, 500, 0);
    assert_reports(source, HD_STALE_MARK, hd_zone_rewind_temp(&zone, marks[1]));
    hd_zone_rewind_temp(&zone, marks[0]);
    assert_int_equal(hd_zone_used(&zone).temp, 0);
    hd_zone_destroy(&zone);
    hd_zone_destroy(&other);
}

static void strings_misuse(void **state) {
    (void)state;
    Source source = {0};
    hd_strings table;
    hd_strings_init(&table, &(hd_strings_config){.backing = source_backing(&source)});
    char long_text[1000] = "long";
    const char *string = hd_strings_intern(&table, long_text, sizeof long_text);
    assert_reports(source, HD_FOREIGN_POINTER, hd_strings_release(&table, wild));
    assert_reports(source, HD_FOREIGN_POINTER, hd_strings_retain(&table, long_text));
    hd_strings_release(&table, string);
    assert_reports(source, HD_DOUBLE_FREE, hd_strings_release(&table, string));
    hd_strings_intern(&table, long_text, sizeof long_text);
    hd_strings_intern_cstr(&table, "short");
    assert_reports(source, HD_LEAK, hd_strings_destroy(&table));
    assert_int_equal(source.live_bytes, 0);
}

static void lru_misuse(void **state) {
    (void)state;
    Source source = {0};
    hd_lru cache;
    hd_lru_init(&cache, &(hd_lru_config){.budget = 10, .backing = source_backing(&source)});
    hd_lru_item *item = hd_lru_acquire(&cache, "town", 4, 1, NULL, NULL);
    assert_reports(source, HD_FOREIGN_POINTER, hd_lru_release(&cache, wild));
    hd_lru_release(&cache, item);
    assert_reports(source, HD_DOUBLE_FREE, hd_lru_release(&cache, item));
    hd_lru_clear(&cache);
    assert_reports(source, HD_DOUBLE_FREE, hd_lru_release(&cache, item));
    hd_lru_acquire(&cache, "cave", 4, 1, NULL, NULL);
    assert_reports(source, HD_LEAK, hd_lru_destroy(&cache));
    assert_int_equal(source.live_bytes, 0);
}

static void by_default_misuse_prints_and_aborts(void **state) {
    (void)state;
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    pid_t child = fork();
    if (child == 0) {
        dup2(ends[1], STDERR_FILENO);
        hd_pool pool;
        hd_pool_init(&pool, &(hd_pool_config){.block_size = 8});
        hd_pool_return(&pool, wild);
        _exit(0);
    }
    close(ends[1]);
    int status;
    char message[200] = "";
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_true(WIFSIGNALED(status) && WTERMSIG(status) == SIGABRT);
    assert_true(read(ends[0], message, sizeof message - 1) > 0);
    assert_string_equal(message, "hd_pool: 0x1000 did not come from here\n");
    close(ends[0]);
}

int test_misuse(void) {
    const struct CMUnitTest misuse[] = {
        cmocka_unit_test(pool_misuse),
        cmocka_unit_test(zone_misuse),
        cmocka_unit_test(strings_misuse),
        cmocka_unit_test(lru_misuse),
        cmocka_unit_test(by_default_misuse_prints_and_aborts),
    };
    return HD_DEBUG ? cmocka_run_group_tests(misuse, NULL, NULL) : 0;
}
