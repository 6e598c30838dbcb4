// Follows the footprint: resident anonymous memory above its level at the start.
// `now` gives everything in a Reading but the footprint.
#pragma once

#include "replay/job.h"

void footprint_start(void);
// Returns whether this is the first time that the live bytes are at their peak.
bool footprint_after_request(const Reading *now, uint64_t size);
void footprint_before_release(const Reading *now, uint64_t size);
// A reading that leaves the peak and the timeline alone. A small one is always exact.
uint64_t footprint_read(bool exact);
void footprint_finish(const Reading *now);
