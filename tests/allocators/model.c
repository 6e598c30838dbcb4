#include "model.h"

#include <stdlib.h>
#include <string.h>

enum { SEEDS = 12, LARGEST_REQUEST = 1 << 28 };

static void *source_alloc(void *user, size_t size) {
    Source *source = user;
    if (++source->requests == source->refuse || size > LARGEST_REQUEST) {
        source->refused = true;
        return NULL;
    }
    // Always the same low address bits, so that padding, and so a run, repeats exactly.
    void *memory = NULL;
    assert_int_equal(posix_memalign(&memory, 256, sizeof(size_t) + size), 0);
    size_t *header = memory;
    *header = size;
    source->live_bytes += size;
    return header + 1;
}

static void source_free(void *user, void *block, size_t size) {
    Source *source = user;
    size_t *header = (size_t *)block - 1;
    assert_int_equal(*header, size);
    memset(block, 0xdd, size); // under a sanitizer, proves that no poison is left
    source->live_bytes -= size;
    free(header);
}

static void source_misuse(void *user, hd_misuse kind, const char *message) {
    Source *source = user;
    assert_memory_equal(message, "hd_", 3);
    source->reports[kind]++;
}

hd_backing source_backing(Source *source) {
    return (hd_backing){source_alloc, source_free, source, source_misuse};
}

bool source_refused(Source *source) {
    bool refused = source->refused;
    source->refused = false;
    return refused;
}

static size_t run(void (*scenario)(Source *, uint64_t), uint64_t seed, size_t refuse) {
    Source source = {.refuse = refuse};
    scenario(&source, seed);
    assert_true(source.requests >= refuse);
    assert_int_equal(source.live_bytes, 0);
    for (size_t kind = 0; kind < COUNT_OF(source.reports); kind++) {
        assert_int_equal(source.reports[kind], 0);
    }
    return source.requests;
}

void with_every_failure(void (*scenario)(Source *source, uint64_t seed)) {
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        size_t requests = run(scenario, seed, 0);
        assert_true(requests > 0);
        for (size_t refuse = 1; refuse <= requests; refuse++) {
            run(scenario, seed, refuse);
        }
    }
}

size_t random_below(uint64_t *state, size_t bound) {
    *state = *state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (size_t)((*state >> 33) % bound);
}

size_t random_size(uint64_t *state, size_t rare) {
    return random_below(state, random_below(state, 12) ? 70 : rare);
}

size_t random_align(uint64_t *state) {
    return ((size_t)1 << random_below(state, random_below(state, 8) ? 6 : 10)) / 2;
}

void blocks_add(Blocks *blocks, void *start, size_t size, size_t align) {
    uintptr_t address = (uintptr_t)start;
    if (!start || blocks->count == MAX_BLOCKS) {
        fail_msg("no block, or too many");
        return;
    }
    assert_int_equal(address % (align ? align : HD_ALIGN), 0);
    size_t overlaps = 0;
    for (size_t i = 0; i < blocks->count; i++) {
        uintptr_t other = (uintptr_t)blocks->at[i].start;
        overlaps +=
            address == other || address - other < blocks->at[i].size || other - address < size;
    }
    assert_int_equal(overlaps, 0);
    Block block = {start, size, (unsigned char)(address / 8 + blocks->count)};
    memset(start, block.fill, size);
    blocks->at[blocks->count++] = block;
    blocks->bytes += size;
}

Block blocks_remove(Blocks *blocks, size_t index) {
    Block block = blocks->at[index];
    assert_true(block.size == 0 || (block.start[0] == block.fill &&
                                    memcmp(block.start, block.start + 1, block.size - 1) == 0));
    blocks->at[index] = blocks->at[--blocks->count];
    blocks->bytes -= block.size;
    return block;
}

void blocks_truncate(Blocks *blocks, size_t count) {
    while (blocks->count > count) {
        blocks_remove(blocks, blocks->count - 1);
    }
}
