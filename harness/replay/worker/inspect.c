#include "replay/worker/inspect.h"

#include "replay/worker/footprint.h"
#include "replay/worker/placement.h"
#include "replay/worker/prove.h"
#include "replay/worker/verify.h"
#include "replay/worker/worker.h"

#include <malloc.h>
#include <string.h>

static Inspected *records; // by slot
static bool verifying;
static bool knows_usable_size;
static Reading now; // all but the footprint
static uint32_t retired_slot;
static Layout *layout; // NULL unless the parent asks
static Pages start_up_pages;
static uint64_t drops_seen;

void inspect_start(void) {
    records = worker_table(shared->job.shape.slots, sizeof *records);
    verifying = shared->job.pass == PASS_VERIFY;
    knows_usable_size = prove_same_library("malloc_usable_size");
    if (shared->job.layout) {
        layout = (Layout *)shared->laps;
        start_up_pages = pages_list();
    }
    if (!verifying) {
        footprint_start();
    }
}

static uint64_t rounding_of(const Op *op, const Inspected *record, void *block) {
    uint64_t needed = record->size + (record->kind == EVENT_STRING);
    uint64_t room = 0;
    if (record->source == SOURCE_BASE) {
        room = knows_usable_size && block != NULL ? malloc_usable_size(block) : 0;
    } else if (record->kind != EVENT_STRING || record->source == SOURCE_POOL) {
        room = strategies[shared->job.shape.units[op->unit].strategy]->room(needed);
    }
    return room > needed ? room - needed : 0;
}

// A retirement is a free unless the same block comes back resized, which is known only afterwards.
static void settle_retirement(bool resized) {
    if (retired_slot != SCRATCH_SLOT && !resized) {
        now.event++;
    }
    retired_slot = SCRATCH_SLOT;
}

const Op *inspect_adopt(const Op *op) {
    bool resized = (op->size & ADOPT_RESIZED) != 0;
    settle_retirement(resized);
    uint8_t kind = op->size >> ADOPT_KIND_SHIFT & 3;
    uint64_t operands[2] = {0};
    size_t words = kind == EVENT_ALLOC ? 1 : 2;
    memcpy(operands, op + 1, words * sizeof *operands);

    Inspected *record = &records[op->slot];
    Inspected before = *record;
    char *block = machine.blocks[op->slot];
    *record = (Inspected){.size = operands[0] & ((UINT64_C(1) << ADOPTION_SITE_SHIFT) - 1),
                          .born = resized ? before.born : now.event,
                          .site = (uint32_t)(operands[0] >> ADOPTION_SITE_SHIFT),
                          .seed = (uint32_t)operands[1],
                          .kind = kind,
                          .source = op->size & 15,
                          .live = true};
    record->rounding = rounding_of(op, record, block);
    now.event++;
    now.live_bytes += record->size;
    now.rounding_bytes += record->rounding;
    if (verifying) {
        verify_new_block(op, record, resized ? &before : NULL, now.event);
    } else {
        if (kind != EVENT_STRING) {
            uint64_t size = record->source == SOURCE_LRU
                                ? lru_held_size(machine.handles[op->slot], record->size)
                                : record->size;
            touch_pages(block, resized ? before.size : 0, size);
        }
        if (footprint_after_request(&now, record->size) && layout != NULL) {
            placement_at_peak(layout, records, &start_up_pages);
        }
    }
    return op + 1 + words;
}

void inspect_retire(uint32_t slot) {
    settle_retirement(false);
    Inspected *record = &records[slot];
    if (verifying) {
        verify_old_block(slot, record, now.event + 1);
    } else {
        footprint_before_release(&now, record->size);
    }
    now.live_bytes -= record->size;
    now.rounding_bytes -= record->rounding;
    record->live = false;
    retired_slot = slot;
}

void inspect_drop(void) {
    if (layout == NULL) {
        return;
    }
    Drop *drop = &layout->drops[drops_seen++];
    bool last = drops_seen == layout->drop_count;
    drop->footprint_bytes = footprint_read(last);
    if (last) {
        placement_at_drop(layout, records, drop);
    }
}

void inspect_finish(void) {
    settle_retirement(false);
    if (!verifying) {
        footprint_finish(&now);
        return;
    }
    for (uint32_t slot = 0; slot < shared->job.shape.slots; slot++) {
        if (records[slot].live) {
            verify_old_block(slot, &records[slot], now.event);
        }
    }
}
