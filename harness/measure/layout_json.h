#pragma once

#include "profile/workload.h"
#include "replay/layout.h"

// Adds `after_level`, `spread` and `heap_map` to a results row, where the layout has them.
void layout_add_to_row(Layout *layout, const Workload *workload, json_t *row);
