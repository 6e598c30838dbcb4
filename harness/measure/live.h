// Races a real game under several allocators.
#pragma once

#include "measure/race.h"

#include <jansson.h>

// `contenders` have no strategies. Adds a workload and its rows to `results`, unless it is
// interrupted before the first round ends.
bool live_duel(char **command, GPtrArray *contenders, RaceLimits limits, bool huge_pages,
               json_t *results, GError **error);
