// What the library's tests share: a watched backing, seeded numbers, and a list of live blocks.
#pragma once

#include <heapduel/base.h>

#include <setjmp.h>
#include <stdarg.h>

#ifdef __cplusplus
extern "C" {
#endif

#include <cmocka.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

// A backing that checks each free's size, aligns as poorly as it may, and can refuse one request.
typedef struct Source {
    size_t requests;
    size_t refuse; // the request to refuse, counted from 1; 0 for none
    bool refused;
    size_t live_bytes;
    size_t reports[HD_LEAK + 1];
} Source;

hd_backing source_backing(Source *source);

// Whether a request was refused since the last call.
bool source_refused(Source *source);

// Runs a scenario for several seeds: once whole, then once for each of its backing allocations with
// that one refused. Each run must give all memory back and draw no debug report.
void with_every_failure(void (*scenario)(Source *source, uint64_t seed));

size_t random_below(uint64_t *state, size_t bound);

// Mostly small; now and then 0 or up to `rare`.
size_t random_size(uint64_t *state, size_t rare);

// 0, or a power of two up to 256.
size_t random_align(uint64_t *state);

enum { MAX_BLOCKS = 512 };

typedef struct Block {
    unsigned char *start;
    size_t size;
    unsigned char fill;
} Block;

typedef struct Blocks {
    Block at[MAX_BLOCKS];
    size_t count, bytes;
} Blocks;

// Checks that the block is aligned and overlaps no other, and fills it.
void blocks_add(Blocks *blocks, void *start, size_t size, size_t align);

// Check that the contents were kept. The last block takes a removed one's place.
Block blocks_remove(Blocks *blocks, size_t index);
void blocks_truncate(Blocks *blocks, size_t count);

// Each runs one file's tests, and returns how many failed.
int test_buffer(void);
int test_class_pool(void);
int test_inline_paths(void);
int test_lru(void);
int test_lru_model(void);
int test_misuse(void);
int test_pool(void);
int test_roheap(void);
int test_strings(void);
int test_zone(void);

// Corrupts a field, expects `check` to fail, and undoes it.
#define assert_detects(check, field, change)                                                       \
    do {                                                                                           \
        assert_true(check);                                                                        \
        (field) += (change);                                                                       \
        assert_false(check);                                                                       \
        (field) -= (change);                                                                       \
    } while (0)

#ifdef __cplusplus
}
#endif
