#include "model.h"

#include <heapduel/strings.h>

#include <stdio.h>
#include <stdlib.h>

enum { WORDS = 90, OVERHEAD = 13 };

typedef struct Word {
    char bytes[400];
    size_t length, count;
    const char *interned;
} Word;

static void invent(Word words[WORDS], uint64_t *random) {
    for (size_t i = 0; i < WORDS; i++) {
        Word *word = &words[i];
        *word = (Word){.length = 1 + random_size(random, sizeof word->bytes)};
        word->bytes[random_below(random, word->length)] = (char)(i + 1); // the rest are NULs
    }
}

static void scenario(Source *source, uint64_t seed) {
    bool in_heap = seed % 3 == 0;
    hd_roheap heap;
    hd_strings table;
    hd_roheap_init(&heap, &(hd_roheap_config){256, source_backing(source)});
    hd_strings_init(&table, &(hd_strings_config){in_heap ? &heap : NULL, source_backing(source)});
    static Word words[WORDS];
    invent(words, &seed);
    hd_stats expected = {0};
    for (int step = 0; step < 400; step++) {
        Word *word = &words[random_below(&seed, WORDS)];
        size_t choice = random_below(&seed, 10);
        if (word->count && choice < 6) {
            assert_memory_equal(word->interned, word->bytes, word->length);
            hd_strings_release(&table, word->interned);
            word->count -= !in_heap;
            expected.used -= word->count ? 0 : word->length + OVERHEAD;
        } else if (word->count) {
            assert_ptr_equal(choice < 8 ? hd_strings_retain(&table, word->interned)
                                        : hd_strings_intern(&table, word->bytes, word->length),
                             word->interned);
            word->count++;
        } else if ((word->interned = hd_strings_intern(&table, word->bytes, word->length))) {
            assert_int_equal(hd_string_length(word->interned), word->length);
            assert_int_equal(word->interned[word->length], 0);
            word->count = 1;
            expected.used += word->length + OVERHEAD;
        } else {
            assert_true(source_refused(source));
            expected.failures++;
        }
        expected.peak = expected.used > expected.peak ? expected.used : expected.peak;
        hd_stats stats = hd_strings_stats(&table);
        assert_int_equal(stats.used, expected.used);
        assert_int_equal(stats.peak, expected.peak);
        assert_int_equal(stats.failures, expected.failures);
        assert_in_range(stats.capacity, stats.used, source->live_bytes);
        assert_true(hd_strings_check(&table));
    }
    for (Word *word = words; word < words + WORDS; word++) {
        for (; word->count; word->count--) {
            hd_strings_release(&table, word->interned);
        }
    }
    hd_strings_destroy(&table);
    hd_roheap_free_all(&heap);
}

static void follows_its_model(void **state) {
    (void)state;
    with_every_failure(scenario);
}

// Each text fills its own allocation, so that a sanitizer sees a read past either end.
static void every_byte_of_every_length_matters(void **state) {
    (void)state;
    hd_roheap heap;
    hd_strings table;
    hd_roheap_init(&heap, NULL);
    hd_strings_init(&table, &(hd_strings_config){.heap = &heap});
    size_t count = 0;
    for (size_t length = 1; length <= 100; length++) {
        char *text = malloc(length);
        for (size_t changed = 0; changed < length; changed++) {
            memset(text, 'a', length);
            text[changed] = 'b';
            const char *string = hd_strings_intern(&table, text, length);
            assert_memory_equal(string, text, length);
            assert_ptr_equal(hd_strings_intern(&table, text, length), string);
            assert_int_equal(hd_strings_count(&table), ++count);
        }
        free(text);
    }
    hd_strings_destroy(&table);
    hd_roheap_free_all(&heap);
}

static void freed_space_is_reused(void **state) {
    (void)state;
    enum { LIVE = 5000 };
    static const char *held[LIVE];
    hd_strings table;
    hd_strings_init(&table, NULL);
    size_t capacity = 0;
    for (int i = 0; i < 20 * LIVE; i++) {
        char text[16];
        snprintf(text, sizeof text, "%09d", i);
        hd_strings_release(&table, held[i % LIVE]);
        held[i % LIVE] = hd_strings_intern_cstr(&table, text);
        capacity = i == LIVE ? hd_strings_stats(&table).capacity : capacity;
    }
    assert_int_equal(hd_strings_stats(&table).capacity, capacity);
    assert_true(hd_strings_check(&table));
    for (int i = 0; i < LIVE; i++) {
        hd_strings_release(&table, held[i]);
    }
    assert_int_equal(hd_strings_count(&table), 0);
    hd_strings_destroy(&table);
}

static void the_empty_string_costs_nothing(void **state) {
    (void)state;
    Source source = {0};
    hd_strings table;
    hd_strings_init(&table, &(hd_strings_config){.backing = source_backing(&source)});
    const char *empty = hd_strings_intern(&table, NULL, 0);
    assert_string_equal(empty, "");
    assert_int_equal(hd_string_length(empty), 0);
    hd_strings_release(&table, empty);
    assert_ptr_equal(hd_strings_intern_cstr(&table, ""), hd_strings_retain(&table, empty));
    assert_null(hd_strings_intern(&table, "x", SIZE_MAX));
    assert_int_equal(hd_strings_stats(&table).failures, 1);
    assert_int_equal(source.requests, 0);
    hd_strings_destroy(&table);
}

static void a_count_cannot_wrap(void **state) {
    (void)state;
    Source source = {0};
    hd_strings table;
    hd_strings_init(&table, &(hd_strings_config){.backing = source_backing(&source)});
    const char *string = hd_strings_intern_cstr(&table, "Potion");
    hd_string_header_of(string)->references = HD_STRING_IMMORTAL - 1;
    hd_strings_retain(&table, hd_strings_retain(&table, string));
    hd_strings_intern_cstr(&table, "Potion");
    hd_strings_release(&table, string);
    assert_int_equal(hd_string_header_of(string)->references, HD_STRING_IMMORTAL);
    hd_strings_destroy(&table);
    assert_int_equal(source.live_bytes, 0);
}

static void check_detects_corruption(void **state) {
    (void)state;
    hd_strings table;
    hd_strings_init(&table, NULL);
    char *string = (char *)hd_strings_intern_cstr(&table, "Iron Sword");
    unsigned char *bytes = (unsigned char *)string;
    assert_detects(hd_strings_check(&table), bytes[3], 1);
    assert_detects(hd_strings_check(&table), bytes[10], 1);
    assert_detects(hd_strings_check(&table), hd_string_header_of(string)->references, UINT32_MAX);
    assert_detects(hd_strings_check(&table), table.names.count, 1);
    hd_strings_release(&table, string);
    hd_strings_destroy(&table);
}

int test_strings(void) {
    const struct CMUnitTest strings[] = {
        cmocka_unit_test(follows_its_model),
        cmocka_unit_test(every_byte_of_every_length_matters),
        cmocka_unit_test(freed_space_is_reused),
        cmocka_unit_test(the_empty_string_costs_nothing),
        cmocka_unit_test(a_count_cannot_wrap),
        cmocka_unit_test(check_detects_corruption),
    };
    return cmocka_run_group_tests(strings, NULL, NULL);
}
