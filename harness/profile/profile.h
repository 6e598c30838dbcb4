// How each subsystem, and each of its call sites, uses memory.
#pragma once

#include "profile/workload.h"

// Each block falls in the first that fits.
typedef enum {
    SPAN_FRAME, // freed before the next mark, in a trace with frames
    SPAN_LEVEL, // freed before the next level mark, in a trace with levels
    SPAN_END,   // never freed, or only as the program shut down
    SPAN_OTHER,
    SPAN_COUNT,
} Span;

// Counts only, so that a subsystem's are the sum of its callers'.
typedef struct {
    uint64_t count[EVENT_FREE + 1]; // by EventOp
    uint64_t bytes;                 // requested, growth by realloc included
    uint64_t spans[SPAN_COUNT];
    uint64_t outlive_frame; // blocks that were live at a mark of either kind
    uint64_t outlive_level;
    uint64_t stack_like_frees;   // of the subsystem's newest live block
    uint64_t cross_thread_frees; // and resizes
    uint64_t repeated_strings;   // requested while an equal one was live
    uint64_t repeated_string_bytes;
    uint64_t repeated_resources; // requested before
    uint64_t never_freed;
    uint64_t never_freed_bytes;
} Habits;

static inline uint64_t habits_requests(const Habits *habits) {
    return habits->count[EVENT_ALLOC] + habits->count[EVENT_STRING] + habits->count[EVENT_RESOURCE];
}

// For sorting.
static inline int habits_busier_first(const Habits *a, const Habits *b) {
    return (habits_requests(a) < habits_requests(b)) - (habits_requests(a) > habits_requests(b));
}

void habits_add(Habits *sum, const Habits *habits);

// One origin within one subsystem: the line that a programmer would change.
typedef struct {
    uint32_t subsystem;
    uint32_t origin;
    Habits habits;
} Caller;

typedef struct {
    uint64_t size;
    uint64_t count;
} SizeCount;

enum { COMMON_SIZES = 16, SIZE_OCTAVES = 42 };

typedef struct {
    Habits habits;
    Lifetime declared; // if all its sites agree
    uint64_t peak_live_bytes;
    uint64_t most_requests_a_frame;
    // Sizes are of requests and resizes.
    SizeCount common_sizes[COMMON_SIZES]; // the commonest first; then zeros
    uint64_t octaves[SIZE_OCTAVES];       // sizes up to 2^i, and above the one before
} SubsystemProfile;

typedef struct {
    const Workload *workload;
    SubsystemProfile *subsystems; // as the workload numbers them
    GArray *callers;              // Caller
    uint32_t *caller_of_site;
} Profile;

// One more pass over the workload, which must outlive the profile.
Profile *profile_new(Workload *workload, GError **error);
void profile_free(Profile *profile);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Profile, profile_free)

// `subsystems` of `info --json`: an array, the busiest first.
json_t *profile_json(const Profile *profile);
