// Measures contenders against each other on one workload.
#pragma once

#include "measure/contender.h"
#include "measure/laps.h"
#include "measure/race.h"
#include "replay/launch.h"

typedef struct {
    RaceLimits limits;
    uint64_t memory_cap; // 0: by the workload's size
    bool huge_pages;
    bool paced;
    bool verify;           // also check every block, in a pass of its own
    uint64_t early_events; // the time after these is also given apart
    bool advising;         // leaves out the floor, and laps in a trace without frames
    bool layout;           // the memory pass also looks at where the blocks lie
} DuelOptions;

// Rows that route alike share one compiled list and one floor.
typedef struct {
    Routing *routing;
    OpList *list;
    double floor_ns;
} Course;

typedef struct {
    Contender *contender;
    Course *course;
    Outcome outcome; // all that follows `version` holds only for OUTCOME_OK
    char *reason;
    char *library_path;
    char *version;
    Tally tallies[MAX_UNITS];
    uint64_t start_up_bytes;
    MemoryReport memory;
    Layout *layout; // NULL unless the options ask for it
    Entrant entrant;
    GArray *late_times;  // double, one a repetition: after the early events
    GArray *page_faults; // double, one a repetition
    uint64_t disturbed_runs;
    Laps laps;
} Row;

typedef struct {
    Workload *workload;
    DuelOptions options;
    LaunchSettings settings;
    double alpha;       // the chance of error of each interval
    GPtrArray *rows;    // Row, in the contenders' order; the first is the baseline
    GPtrArray *courses; // Course
    Layout *layout;     // the questions, which each row copies
} Duel;

// A row's failure is part of the result. An error means that nothing could be measured.
// The workload and the contenders must outlive the duel.
Duel *duel_run(Workload *workload, GPtrArray *contenders, DuelOptions options, GError **error);
void duel_free(Duel *duel);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Duel, duel_free)
