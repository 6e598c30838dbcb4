// The replay loop.
#pragma once

#include "replay/ops.h"

// Runs ops up to the first that stops the clock, and returns that one. In a laps pass, marks do.
const Op *execute(const Op *op);
// The same loop, compiled with an allocator that does nothing.
const Op *execute_floor(const Op *op);
