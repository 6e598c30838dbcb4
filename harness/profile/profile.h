// How each subsystem uses memory.
#pragma once

#include "profile/workload.h"

// An array with an object a subsystem, the busiest first: `subsystems` of `info --json`.
json_t *profile_json(Workload *workload, GError **error);
