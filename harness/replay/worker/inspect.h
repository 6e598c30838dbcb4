// Sees each block of an inspected list as it is made and before it ends. In the memory pass it
// touches the block and follows the footprint; in the verifying pass it checks the block.
#pragma once

#include "replay/ops.h"

// A live block.
typedef struct {
    uint64_t size; // as requested
    uint64_t rounding;
    uint64_t born; // events before its request
    uint32_t site;
    uint32_t seed; // of its contents
    uint8_t kind;  // EventOp
    uint8_t source;
    bool live;
} Inspected;

void inspect_start(void);
// Takes an OP_ADOPT, and returns the op after it.
const Op *inspect_adopt(const Op *op);
void inspect_retire(uint32_t slot);
void inspect_drop(void);
void inspect_finish(void);
