// Answers the Layout's questions from the live blocks. Each look takes time in proportion to the
// slots and the resident pages, in tables that the footprint leaves out.
#pragma once

#include "replay/worker/inspect.h"
#include "replay/worker/pages.h"

// Fills in the spreads and the map, which leaves out start-up pages unless a block lives on them.
void placement_at_peak(Layout *layout, const Inspected *records, const Pages *at_start);
// Fills in the pins.
void placement_at_drop(Layout *layout, const Inspected *records, const Drop *drop);
