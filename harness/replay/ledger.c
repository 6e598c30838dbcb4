#include "replay/ledger.h"

typedef struct {
    uint64_t live_blocks;
    uint64_t spent_bytes; // since it was last given back; only where a free returns nothing
    bool used;
} Region;

typedef struct {
    unsigned state; // the strategy's own
    Region regions[SOURCE_COUNT];
} UnitLedger;

typedef struct {
    Place place;
    uint8_t lifetime; // the one that it would outlive, or LIFETIME_GLOBAL for none
    uint32_t epoch;
} Block;

struct Ledger {
    const Routing *routing;
    Block *blocks;
    uint64_t held_bytes;
    LedgerTotals totals;
    // By Lifetime: marks passed, and live blocks that were made since the last one.
    uint32_t epoch[LIFETIME_TEMP + 1];
    uint64_t fresh[LIFETIME_TEMP + 1];
    UnitLedger units[MAX_UNITS];
};

Ledger *ledger_new(const Routing *routing, uint32_t slots) {
    Ledger *ledger = g_new0(Ledger, 1);
    ledger->routing = routing;
    ledger->blocks = g_new(Block, slots);
    return ledger;
}

void ledger_free(Ledger *ledger) {
    g_free(ledger->blocks);
    g_free(ledger);
}

static const Strategy *strategy_of(const Ledger *ledger, uint32_t unit) {
    return strategies[ledger->routing->units[unit].strategy];
}

static Block choose(Ledger *ledger, const Event *event) {
    const Routing *routing = ledger->routing;
    Route route = routing->of_site[event->site];
    Block block = {{SOURCE_BASE, 0}, LIFETIME_GLOBAL, 0};
    ledger->totals.requests++;
    ledger->totals.bytes += event->size;
    ledger->totals.resources += event->kind == EVENT_RESOURCE;
    ledger->totals.resource_bytes += event->kind == EVENT_RESOURCE ? event->size : 0;
    if (route.unit == NO_UNIT) {
        return block;
    }
    const Strategy *strategy = strategy_of(ledger, route.unit);
    Request request = routing_request(route, event);
    unsigned state = ledger->units[route.unit].state;
    Source source = strategy->place(&routing->units[route.unit], &request, &state);
    if (route.unsafe || event->thread != routing->owner[route.unit]) {
        ledger->totals.unsafe_requests += source != SOURCE_BASE;
        return block;
    }
    ledger->units[route.unit].state = state;
    if (source == SOURCE_LRU) {
        ledger->totals.resources--;
        ledger->totals.resource_bytes -= event->size;
    }
    if (source != SOURCE_BASE) {
        ledger->totals.served_requests++;
        ledger->totals.largest_align = MAX(ledger->totals.largest_align, request.align);
        ledger->totals.served_bytes += event->size;
        block.place = (Place){(uint8_t)source, route.unit};
        if ((strategy->recycled_at_level & BIT(source)) != 0) {
            block.lifetime = (uint8_t)request.lifetime;
        }
    }
    return block;
}

static void enter(Ledger *ledger, uint32_t slot, Block block, uint64_t size) {
    block.epoch = ledger->epoch[block.lifetime];
    ledger->fresh[block.lifetime]++;
    ledger->blocks[slot] = block;
    ledger->totals.by_source[block.place.source]++;
    unsigned source = BIT(block.place.source);
    ledger->held_bytes += (source & SHARED_SOURCES) == 0 ? size : 0;
    if (block.place.source != SOURCE_BASE) {
        Region *region = &ledger->units[block.place.unit].regions[block.place.source];
        region->live_blocks++;
        region->spent_bytes += (source & BUMP_ONLY_SOURCES) != 0 ? size : 0;
        region->used = true;
    }
}

static Place leave(Ledger *ledger, uint32_t slot, uint64_t size) {
    Block block = ledger->blocks[slot];
    ledger->fresh[block.lifetime] -= block.epoch == ledger->epoch[block.lifetime];
    if ((BIT(block.place.source) & (SHARED_SOURCES | BUMP_ONLY_SOURCES)) == 0) {
        ledger->held_bytes -= size;
    }
    if (block.place.source != SOURCE_BASE) {
        ledger->units[block.place.unit].regions[block.place.source].live_blocks--;
    }
    return block.place;
}

Place ledger_request(Ledger *ledger, const Event *event) {
    Block block = choose(ledger, event);
    enter(ledger, event->slot, block, event->size);
    return block.place;
}

Place ledger_resize(Ledger *ledger, const Event *event, Place *before, bool *stays) {
    Block block = choose(ledger, event);
    *before = ledger->blocks[event->slot].place;
    Source source = before->source;
    bool bump_only = (BIT(source) & BUMP_ONLY_SOURCES) != 0;
    *stays = false;
    if (source != SOURCE_BASE && block.place.source == source &&
        UINT64_C(1) << event->align_log2 <= DEFAULT_ALIGN) {
        const Strategy *strategy = strategy_of(ledger, before->unit);
        uint64_t room = strategy->room(event->old_size);
        *stays = bump_only ? event->size <= event->old_size
                           : room != 0 && room == strategy->room(event->size);
    }
    if (!*stays) {
        leave(ledger, event->slot, event->old_size);
        enter(ledger, event->slot, block, event->size);
    } else if (!bump_only) {
        ledger->held_bytes += event->size - event->old_size;
    }
    return block.place;
}

Place ledger_release(Ledger *ledger, const Event *event) {
    return leave(ledger, event->slot, event->size);
}

static void end_lifetime(Ledger *ledger, Lifetime lifetime) {
    ledger->totals.escapes += ledger->fresh[lifetime];
    ledger->fresh[lifetime] = 0;
    ledger->epoch[lifetime]++;
}

size_t ledger_mark(Ledger *ledger, EventOp mark, Place recycled[MAX_UNITS * SOURCE_COUNT]) {
    end_lifetime(ledger, LIFETIME_TEMP);
    if (mark == EVENT_LEVEL) {
        end_lifetime(ledger, LIFETIME_LEVEL);
    }
    size_t count = 0;
    for (uint32_t unit = 0; unit < ledger->routing->unit_count; unit++) {
        const Strategy *strategy = strategy_of(ledger, unit);
        unsigned due =
            mark == EVENT_LEVEL ? strategy->recycled_at_level : strategy->recycled_at_frame;
        for (unsigned source = 0; source < SOURCE_COUNT; source++) {
            Region *region = &ledger->units[unit].regions[source];
            if ((due & BIT(source)) != 0 && region->used && region->live_blocks == 0) {
                ledger->held_bytes -= region->spent_bytes;
                *region = (Region){0};
                recycled[count++] = (Place){(uint8_t)source, (uint8_t)unit};
            }
        }
    }
    return count;
}

uint64_t ledger_held_bytes(const Ledger *ledger) {
    return ledger->held_bytes;
}

LedgerTotals ledger_totals(const Ledger *ledger) {
    return ledger->totals;
}
