// Spells one event on a block as ops, once the ledger has said who serves it.
#pragma once

#include "replay/ledger.h"
#include "replay/op_writer.h"

// Strings shorter than this have too few spellings to be told apart by their key.
enum { SHORT_STRING = 4 };

typedef struct {
    OpWriter writer;
    bool inspected;
    uint64_t *touched;                  // by slot: how far the block has been touched
    GHashTable *ordinals[SHORT_STRING]; // by length: key to ordinal
} Lowering;

bool lowering_open(Lowering *lowering, uint32_t slots, bool inspected, GError **error);
bool lowering_finish(Lowering *lowering, GError **error);

void lower_request(Lowering *lowering, const Event *event, Place place);
void lower_resize(Lowering *lowering, const Event *event, Place before, Place after, bool stays);
void lower_release(Lowering *lowering, const Event *event, Place place);
