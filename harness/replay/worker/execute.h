// The replay loop.
#pragma once

#include "replay/ops.h"

// Runs ops up to the first that stops the clock, and returns that one. In a laps pass, marks do.
typedef const Op *Loop(const Op *op);

// The one loop is compiled for each source, so that every row's busiest has the same short path,
// and again as the `floor`, with an allocator that does nothing.
Loop *execute_loop(Source busiest, bool floor);
