// Follows the memory that each candidate would be offered, through a recording.
#pragma once

#include "advise/subject.h"

enum { QUARTERS = 4 };

typedef struct {
    uint64_t live_bytes, peak_live_bytes;
    uint64_t spent_bytes, peak_spent_bytes; // since the last mark that ends its lifetime
    uint64_t spent_at;                      // that mark's number
    uint64_t sized_spent_bytes;
    uint64_t quarter_peaks[QUARTERS]; // of the live bytes, by quarters of the marks
    uint64_t quarter_dead[QUARTERS];  // the same of the bytes that are spent but no longer live
    bool grows, churns;               // each of these rises through every quarter
    uint32_t live_blocks[HD_POOLSET_MAX_POOLS], sized_blocks[HD_POOLSET_MAX_POOLS];
} Tracker;

typedef struct {
    Subject *subject;
    Tracker *trackers;    // one a candidate
    GHashTable *excepted; // origin to a BIT for each candidate that leaves it on malloc
} Tracked;

typedef struct {
    Subject *subject;
    Tracker *trackers;
    uint8_t offered; // a BIT for each candidate that is offered the site's requests
} SiteTrackers;

// A table from each subject's name to its Tracked. Candidates must not come or go while it is in
// use.
GHashTable *tracking_new(GPtrArray *subjects);
// An array by site, for the caller to free.
SiteTrackers *tracking_sites(const Workload *workload, GHashTable *trackers);
bool tracking_follow(Workload *workload, Evidence *evidence, GHashTable *trackers, GError **error);
