#include "replay/worker/verify.h"

#include "replay/synthetic.h"
#include "replay/worker/worker.h"

#include <inttypes.h>

static _Noreturn void fail(uint64_t event, const Inspected *block, const char *fault) {
    worker_fail(OUTCOME_FAILED, "at event %" PRIu64 ", a block of %" PRIu64 " bytes %s", event,
                block->size, fault);
}

static char pattern(uint32_t seed, uint64_t offset) {
    return (char)(((seed + UINT64_C(1)) * 0x9E3779B97F4A7C15U) >> (offset % 7 * 8 + 8) ^ offset);
}

static void fill(char *bytes, uint64_t from, uint64_t to, uint32_t seed) {
    for (uint64_t offset = from; offset < to; offset++) {
        bytes[offset] = pattern(seed, offset);
    }
}

static bool holds(const char *bytes, uint64_t size, uint32_t seed) {
    for (uint64_t offset = 0; offset < size; offset++) {
        if (bytes[offset] != pattern(seed, offset)) {
            return false;
        }
    }
    return true;
}

static bool is_zero(const char *bytes, uint64_t size) {
    for (uint64_t offset = 0; offset < size; offset++) {
        if (bytes[offset] != 0) {
            return false;
        }
    }
    return true;
}

static uint64_t size_in_memory(uint32_t slot, const Inspected *block) {
    return block->source == SOURCE_LRU ? lru_held_size(machine.handles[slot], block->size)
                                       : block->size;
}

void verify_old_block(uint32_t slot, const Inspected *block, uint64_t event) {
    const char *bytes = machine.blocks[slot];
    bool whole =
        block->kind == EVENT_STRING
            ? synthetic_text_matches(bytes, block->size, block->seed) && !bytes[block->size]
            : holds(bytes, size_in_memory(slot, block), block->seed);
    if (!whole) {
        fail(event, block, "has lost its contents, or overlaps another");
    }
}

void verify_new_block(const Op *op, Inspected *block, const Inspected *before, uint64_t event) {
    char *bytes = machine.blocks[op->slot];
    shared->heartbeat++;
    bool loaded_before = block->source == SOURCE_LRU && !machine.units[op->unit].cache.loaded;
    if (block->kind == EVENT_STRING || loaded_before) {
        verify_old_block(op->slot, block, event);
        return;
    }
    uint64_t asked = UINT64_C(1) << (op->size >> ADOPT_ALIGN_SHIFT);
    if ((uintptr_t)bytes % (asked > 1 ? asked : natural_align(block->size)) != 0) {
        fail(event, block, "is misaligned");
    }
    if ((op->size & ADOPT_ZEROED) != 0 && !is_zero(bytes, block->size)) {
        fail(event, block, "is not zeroed");
    }
    uint64_t kept = 0;
    if (before != NULL) {
        kept = before->size < block->size ? before->size : block->size;
        block->seed = before->seed;
    } else if (block->source != SOURCE_LRU) {
        block->seed = ~(uint32_t)event;
    }
    if (!holds(bytes, kept, block->seed)) {
        fail(event, block, "has lost its contents in a resize");
    }
    fill(bytes, kept, size_in_memory(op->slot, block), block->seed);
}
