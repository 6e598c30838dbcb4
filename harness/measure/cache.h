// What a cache of resources would save at each budget, beside what a game would otherwise do.
// The curve comes from running the library's own LRU cache, without the resources' memory.
#pragma once

#include "profile/workload.h"

// The cost of a load is a stated model, never a measurement.
typedef struct {
    double seek_seconds;
    double bytes_a_second;
} LoadModel;

#define DEFAULT_LOAD_MODEL ((LoadModel){100e-6, 500e6})

typedef struct {
    uint64_t memory_bytes; // a cache's budget; for another policy, the most that it holds
    uint64_t misses;
    uint64_t missed_bytes;
} CacheCost;

enum { CURVE_POINTS = 32 };

typedef struct {
    CacheCost each_time;
    CacheCost once_a_level;
    CacheCost keep_everything;
    size_t points;
    CacheCost curve[CURVE_POINTS + 1]; // by rising budget, up to one that holds everything
} CacheStudy;

typedef struct {
    const bool *sites;   // whose requests count; NULL for all
    uint64_t events;     // how many to look at; 0 for all
    uint64_t one_budget; // also on the curve; or 0
} CacheScope;

bool cache_study(Workload *workload, CacheScope scope, CacheStudy *study, GError **error);

double load_nanoseconds(LoadModel model, uint64_t loads, uint64_t bytes);
json_t *cache_study_json(const CacheStudy *study, LoadModel model);
