// How large a routing's zone must be. It runs the library's own zone over addresses that are never
// touched, so the answer is exact and costs no memory.
#pragma once

#include "replay/routing.h"

#include <heapduel/zone.h>

enum { ZONE_PAGE = 4096 };

typedef struct {
    uint64_t early_events; // for `early_bytes`
    uint64_t budget;       // for the zone and the live bytes outside it together; or 0
    uint64_t least_bytes;  // of the block, where other recordings need that much
} ZoneQuestion;

typedef struct {
    uint64_t smallest_bytes; // in whole pages
    uint64_t early_bytes;    // the same for the early events alone
    uint64_t outside_bytes;  // the peak of the live bytes that it does not serve, caches full
    GArray *levels; // hd_zone_regions: high-water marks before the first level, then in each
    // Where the budget is first exceeded, counted from 1; event 0 if it never is.
    uint64_t failing_event, failing_frame, failing_level;
} ZoneFit;

// The routing has at most one zone. Free `levels` afterwards, whatever the outcome.
bool zone_fit(Workload *workload, const Routing *routing, ZoneQuestion question, ZoneFit *fit,
              GError **error);

static inline uint64_t whole_zone_pages(uint64_t bytes) {
    return MAX(1, (bytes + ZONE_PAGE - 1) / ZONE_PAGE) * ZONE_PAGE;
}
