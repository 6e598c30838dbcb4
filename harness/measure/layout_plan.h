#pragma once

#include "profile/workload.h"
#include "replay/layout.h"

// The questions for the workload's memory passes, with room for the answers. Free it with g_free.
Layout *layout_plan(Workload *workload, GError **error);
