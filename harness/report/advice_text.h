// A plan's advice in words, for the terminal and the page. Each string is the caller's to free.
// Nothing in the plan is trusted to be present.
#pragma once

#include <glib.h>
#include <jansson.h>

// Of an entry of `subsystems`: "pool, up to 64 B", or "keep malloc".
char *advice_strategy_text(const json_t *entry);
// The reason, with the sites that stay on malloc.
char *advice_why_text(const json_t *entry);

// Of a gain: "12 µs a frame (9.1 µs to 15 µs)"; "1.2 MiB"; "3.1% of the run". "-" without one.
char *advice_time_text(const json_t *gain);
char *advice_memory_text(const json_t *gain);
char *advice_stake_text(const json_t *gain);

// Sentences on the plan as a whole: swapping the allocator, the plan's gain, the zone, the caveats.
GPtrArray *advice_summary(const json_t *plan);
