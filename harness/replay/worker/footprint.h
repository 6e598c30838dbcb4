// Follows the footprint: resident anonymous memory above its level at the start.
// `now` gives everything in a Reading but the footprint.
#pragma once

#include "replay/job.h"

void footprint_start(void);
void footprint_after_request(const Reading *now, uint64_t size);
void footprint_before_release(const Reading *now, uint64_t size);
void footprint_finish(const Reading *now);
