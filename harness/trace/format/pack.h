// Decoded events in less than a third of their size, which is cheaper to hand to another core.
#pragma once

#include "trace/event.h"
#include "trace/format/block_index.h"
#include "trace/format/events.h"

enum { PACK_EVENTS = 1 << 15 };

// An event's block, with its op above the size. Time and thread are those of the event before. One
// with more to say, and the first of a pack, is marked and stands in `whole` instead.
typedef LiveBlock PackedEvent;

enum { PACKED_OP_SHIFT = 56 };
#define PACKED_WHOLE (UINT64_C(1) << 63)

typedef struct EventPack {
    size_t count, whole_count;
    size_t taken, whole_taken;
    uint64_t time_us; // of the last one taken
    uint32_t thread;
    PackedEvent events[PACK_EVENTS];
    Event whole[PACK_EVENTS];
} EventPack;

static inline PackedEvent pack_event(EventOp op, LiveBlock block) {
    block.size_and_flags |= (uint64_t)op << PACKED_OP_SHIFT;
    return block;
}

static inline void unpack_event(Event *event, PackedEvent packed, uint64_t time_us,
                                uint32_t thread) {
    uint8_t flags = (uint8_t)packed.size_and_flags;
    *event = (Event){
        .size = (packed.size_and_flags & ((UINT64_C(1) << PACKED_OP_SHIFT) - 1)) >> SHAPE_FLAG_BITS,
        .touched = TOUCHED_UNKNOWN,
        .time_us = time_us,
        .slot = packed.slot,
        .site = packed.site,
        .thread = thread,
        .op = (uint8_t)(packed.size_and_flags >> PACKED_OP_SHIFT),
        .kind = flags & SHAPE_OP_MASK,
        .align_log2 = flags >> SHAPE_ALIGN_SHIFT,
        .zeroed = (flags & SHAPE_ZEROED) != 0,
    };
}

static inline void pack_clear(EventPack *pack) {
    pack->count = pack->whole_count = pack->taken = pack->whole_taken = 0;
}

// Unpacks up to `capacity` of the events not yet taken, and returns how many.
size_t pack_take(EventPack *pack, Event *events, size_t capacity);
