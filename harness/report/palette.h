#pragma once

#include "report/model.h"

// Gives each backend one colour for the whole report. A built-in one has the same in every report.
void palette_assign(Findings *report);
