// A duel as results.
#pragma once

#include "measure/duel.h"

// Appends the duel's workload and rows to the `heapduel` object, and returns the workload's entry.
json_t *duel_add_to_results(const Duel *duel, json_t *results);
