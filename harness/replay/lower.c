#include "replay/lower.h"

#include "replay/synthetic.h"

#include <stdio.h>
#include <string.h>

bool lowering_open(Lowering *lowering, uint32_t slots, bool inspected, GError **error) {
    if (!op_writer_open(&lowering->writer, error)) {
        return false;
    }
    lowering->inspected = inspected;
    lowering->touched = g_new(uint64_t, slots);
    for (size_t length = 0; length < SHORT_STRING; length++) {
        lowering->ordinals[length] = g_hash_table_new(NULL, NULL);
    }
    return true;
}

bool lowering_finish(Lowering *lowering, GError **error) {
    g_free(lowering->touched);
    for (size_t length = 0; length < SHORT_STRING; length++) {
        g_hash_table_unref(lowering->ordinals[length]);
    }
    return op_writer_finish(&lowering->writer, error);
}

static uint32_t slot_of(const Event *event) {
    return SCRATCH_SLOT + 1 + event->slot;
}

// Appends an op in its short form where that means the same, and returns room for `extra` bytes.
static inline void *add(Lowering *lowering, unsigned kind, uint8_t unit, uint32_t slot,
                        WideOperands operands, size_t extra) {
    if (operands.size - 1 < SHORT_OP_LIMIT && operands.align == 0) {
        Op op = {(uint8_t)kind, unit, (uint16_t)operands.size, slot};
        return op_writer_add(&lowering->writer, op, extra);
    }
    Op op = {OP_WIDE, unit, (uint16_t)kind, slot};
    char *room = op_writer_add(&lowering->writer, op, sizeof operands + extra);
    // Copying `operands` whole would keep it in memory on the short path too.
    WideOperands stored = {operands.size, operands.align, operands.touch_from, operands.touch_to};
    memcpy(room, &stored, sizeof stored);
    return room + sizeof operands;
}

static void add_sized(Lowering *lowering, unsigned kind, uint8_t unit, uint32_t slot,
                      uint64_t size) {
    add(lowering, kind, unit, slot, (WideOperands){.size = size}, 0);
}

static void add_give(Lowering *lowering, Place place, uint32_t slot, uint64_t size) {
    bool needs_size = (BIT(place.source) & SIZED_SOURCES) != 0;
    add_sized(lowering, OP_GIVE + place.source, place.unit, slot, needs_size ? size : 1);
}

// The alignment is 0 where the source gives it without being asked.
static WideOperands operands_for(Lowering *lowering, const Event *event, Place place) {
    uint64_t align = UINT64_C(1) << event->align_log2;
    bool by_size = place.source == SOURCE_BASE || place.source == SOURCE_POOL;
    uint64_t given = by_size ? natural_align(event->size) : DEFAULT_ALIGN;
    WideOperands operands = {.size = event->size, .align = align > given ? align : 0};
    if (!lowering->inspected) {
        uint64_t *touched = &lowering->touched[event->slot];
        operands.touch_from = event->op == EVENT_REALLOC ? MIN(*touched, event->size) : 0;
        operands.touch_to = MIN(event->touched, event->size);
        *touched = MAX(operands.touch_from, operands.touch_to);
    }
    return operands;
}

static void add_adoption(Lowering *lowering, const Event *event, Place place, uint64_t identity) {
    if (!lowering->inspected) {
        return;
    }
    bool resized = event->op == EVENT_REALLOC;
    unsigned fields = place.source |
                      (event->zeroed && event->op == EVENT_ALLOC ? ADOPT_ZEROED : 0) |
                      (resized ? ADOPT_RESIZED : 0) | (unsigned)event->kind << ADOPT_KIND_SHIFT |
                      (unsigned)event->align_log2 << ADOPT_ALIGN_SHIFT;
    uint64_t site = event->site >> (64 - ADOPTION_SITE_SHIFT) == 0 ? event->site : 0;
    uint64_t operands[] = {event->size | site << ADOPTION_SITE_SHIFT, identity};
    size_t size = event->kind == EVENT_ALLOC ? sizeof(Adoption) : sizeof operands;
    Op op = {OP_ADOPT, place.unit, (uint16_t)fields, slot_of(event)};
    memcpy(op_writer_add(&lowering->writer, op, size), operands, size);
}

static void add_retirement(Lowering *lowering, const Event *event) {
    if (lowering->inspected) {
        op_writer_add(&lowering->writer, (Op){.kind = OP_RETIRE, .slot = slot_of(event)}, 0);
    }
}

static uint32_t string_ordinal(Lowering *lowering, const Event *event) {
    if (event->size >= SHORT_STRING) {
        return event->key;
    }
    GHashTable *ordinals = lowering->ordinals[event->size];
    void *ordinal = NULL;
    if (!g_hash_table_lookup_extended(ordinals, GUINT_TO_POINTER(event->key), NULL, &ordinal)) {
        ordinal = GUINT_TO_POINTER(g_hash_table_size(ordinals));
        g_hash_table_insert(ordinals, GUINT_TO_POINTER(event->key), ordinal);
    }
    return GPOINTER_TO_UINT(ordinal);
}

static uint32_t add_string(Lowering *lowering, const Event *event, Place place) {
    uint32_t ordinal = string_ordinal(lowering, event);
    WideOperands operands = {.size = event->size + 1};
    char *text =
        add(lowering, OP_TEXT + place.source, place.unit, slot_of(event), operands, operands.size);
    synthetic_text(text, event->size, ordinal);
    text[event->size] = '\0';
    return ordinal;
}

static void add_cached_resource(Lowering *lowering, const Event *event, Place place) {
    ResourceOperands operands = {event->size, operands_for(lowering, event, place).touch_to, {0}};
    char name[RESOURCE_NAME_LENGTH + 1];
    snprintf(name, sizeof name, "data/maps/%010u.map", event->key);
    memcpy(operands.name, name, sizeof operands.name);
    Op op = {.kind = OP_RESOURCE, .unit = place.unit, .slot = slot_of(event)};
    memcpy(op_writer_add(&lowering->writer, op, sizeof operands), &operands, sizeof operands);
}

static void add_block(Lowering *lowering, const Event *event, Place place) {
    WideOperands operands = operands_for(lowering, event, place);
    bool by_calloc = event->zeroed && place.source == SOURCE_BASE && operands.align == 0;
    add(lowering, by_calloc ? OP_CALLOC : OP_TAKE + place.source, place.unit, slot_of(event),
        operands, 0);
    if (event->zeroed && !by_calloc) {
        add_sized(lowering, OP_ZERO, 0, slot_of(event), event->size);
    }
}

void lower_request(Lowering *lowering, const Event *event, Place place) {
    uint64_t identity = event->key;
    if (event->kind == EVENT_STRING) {
        identity = add_string(lowering, event, place);
    } else if (place.source == SOURCE_LRU) {
        add_cached_resource(lowering, event, place);
    } else {
        add_block(lowering, event, place);
    }
    add_adoption(lowering, event, place, identity);
}

void lower_resize(Lowering *lowering, const Event *event, Place before, Place after, bool stays) {
    add_retirement(lowering, event);
    WideOperands operands = operands_for(lowering, event, after);
    uint32_t slot = slot_of(event);
    if (stays) {
        add(lowering, OP_KEEP, 0, slot, operands, 0);
    } else if (before.source == SOURCE_BASE && after.source == SOURCE_BASE && operands.align == 0) {
        operands.size = MAX(operands.size, 1); // realloc to nothing would free the block
        add(lowering, event->size > event->old_size ? OP_GROW : OP_SHRINK, 0, slot, operands, 0);
    } else {
        add(lowering, OP_TAKE + after.source, after.unit, SCRATCH_SLOT, operands, 0);
        add_sized(lowering, OP_MOVE, 0, slot, MIN(event->size, event->old_size));
        add_give(lowering, before, SCRATCH_SLOT, event->old_size);
    }
    add_adoption(lowering, event, after, 0);
}

void lower_release(Lowering *lowering, const Event *event, Place place) {
    add_retirement(lowering, event);
    add_give(lowering, place, slot_of(event), event->size + (event->kind == EVENT_STRING));
}
