// The verifying pass. Each block is filled with contents of its own and checked before it ends, so
// a block that overlaps a live one, or is not carried over by a resize, shows as changed contents.
// A fault fails the job, naming the event.
#pragma once

#include "replay/worker/inspect.h"

// `op` is the block's OP_ADOPT. `before` is the block before its resize, or NULL if it is new.
void verify_new_block(const Op *op, Inspected *block, const Inspected *before, uint64_t event);
void verify_old_block(uint32_t slot, const Inspected *block, uint64_t event);
