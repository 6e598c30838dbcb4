#pragma once

#include "report/model.h"

// Gives each backend one colour for the whole report. A built-in one has the same in every report.
void palette_assign(Findings *report);
// The colour of the strategy that a plan's subsystem was measured with.
uint32_t palette_of_strategy(const json_t *subsystem);
