#include "advise/candidates.h"

#include "support/text.h"

// A strategy must be offered most of a subsystem, or it is not that subsystem's strategy.
static const double LEAST_SHARE = 0.5;
static const double ONE_SIZE_SHARE = 0.9;
static const double LEAST_REPEATS = 0.1;
// A pool's limit leaves out the rare sizes above it, each of which would hold a chunk of its own.
static const double POOL_COVERAGE = 0.99;
enum { FINE_POOL_OCTAVE = 10, LARGEST_POOL_SIZE = 64 << 10 };

static double share_of(uint64_t part, uint64_t whole) {
    return whole > 0 ? (double)part / (double)whole : 0;
}

static uint64_t escapes(const Habits *habits, Lifetime lifetime) {
    return lifetime == LIFETIME_TEMP    ? habits->outlive_frame
           : lifetime == LIFETIME_LEVEL ? habits->outlive_level
                                        : 0;
}

static char *describe_faults(const Habits *habits, Lifetime lifetime) {
    uint64_t escaped = escapes(habits, lifetime);
    if (escaped + habits->cross_thread_frees == 0) {
        return g_strdup("Some of its calls run on other threads");
    }
    const char *fault = lifetime == LIFETIME_TEMP ? "outlive their frame" : "outlive their level";
    return g_strdup_printf("%s of %s blocks %s",
                           text_count(escaped > 0 ? escaped : habits->cross_thread_frees).text,
                           text_count(habits_requests(habits)).text,
                           escaped > 0 ? fault : "are freed or resized by another thread");
}

// Takes over `why`. Origins at which the strategy would break are left on malloc; if they make most
// of the requests, there is no candidate.
static Candidate *propose(Subject *subject, StrategyId strategy, Lifetime lifetime, char *why) {
    const Habits *habits = &subject->profile.habits;
    Candidate *candidate = subject_add_candidate(subject, strategy, lifetime);
    candidate->why = why;
    uint64_t offered = 0;
    for (guint i = 0; i < subject->origins->len; i++) {
        const Origin *origin = subject->origins->pdata[i];
        if (origin->strays ||
            origin->habits.cross_thread_frees + escapes(&origin->habits, lifetime) > 0) {
            g_ptr_array_add(candidate->except, origin->name);
        } else {
            offered += habits_requests(&origin->habits);
        }
    }
    candidate->share = share_of(offered, habits_requests(habits));
    candidate->why_except = candidate->except->len > 0 ? describe_faults(habits, lifetime) : NULL;
    if (candidate->share >= LEAST_SHARE) {
        return candidate;
    }
    if (share_of(escapes(habits, lifetime), habits_requests(habits)) < LEAST_REPEATS) {
        subject_object(subject, "%s, which rules out %s.", candidate->why_except,
                       escapes(habits, lifetime) > 0 ? "an ROHeap or zone"
                                                     : "a single-threaded strategy");
    }
    g_ptr_array_remove(subject->candidates, candidate);
    return NULL;
}

static uint64_t sizes_counted(const SubsystemProfile *profile, int last_octave) {
    uint64_t count = 0;
    for (int i = 0; i <= last_octave; i++) {
        count += profile->octaves[i];
    }
    return count;
}

static uint64_t choose_pool_limit(const SubsystemProfile *profile) {
    SizeCount commonest = profile->common_sizes[0];
    if (commonest.size > BIT(FINE_POOL_OCTAVE) && commonest.size <= LARGEST_POOL_SIZE) {
        return room_aligned(commonest.size);
    }
    int octave = 4;
    while (octave < FINE_POOL_OCTAVE &&
           share_of(sizes_counted(profile, octave), sizes_counted(profile, FINE_POOL_OCTAVE)) <
               POOL_COVERAGE) {
        octave++;
    }
    return BIT(octave);
}

// The share of the requests that the `most` commonest sizes up to `limit` make.
static double regularity(const SubsystemProfile *profile, int most, uint64_t limit) {
    uint64_t count = 0;
    for (int i = 0; i < most; i++) {
        count += profile->common_sizes[i].size <= limit ? profile->common_sizes[i].count : 0;
    }
    return share_of(count, sizes_counted(profile, SIZE_OCTAVES - 1));
}

// Pools never lend memory from one size to another, so they suit only a settled set of sizes.
static void propose_pool(Subject *subject) {
    const SubsystemProfile *profile = &subject->profile;
    uint64_t limit = choose_pool_limit(profile);
    double regular = regularity(profile, COMMON_SIZES, limit);
    if (regular < LEAST_SHARE) {
        return;
    }
    double commonest = regularity(profile, 1, limit);
    char *why = commonest >= LEAST_SHARE
                    ? g_strdup_printf("%s of its blocks are of one size, %s B.",
                                      text_percent(commonest).text,
                                      text_count(profile->common_sizes[0].size).text)
                    : g_strdup_printf("%s of its blocks are of a few sizes, up to %s B.",
                                      text_percent(regular).text, text_count(limit).text);
    Candidate *pool = propose(subject, STRATEGY_POOL, LIFETIME_UNDECLARED, why);
    if (pool != NULL) {
        pool->unit.parameters[POOL_SIZE_LIMIT] = limit;
    }
}

static void propose_temporaries(Subject *subject, const Evidence *evidence) {
    const Habits *habits = &subject->profile.habits;
    if (evidence->has_frames) {
        propose(subject, STRATEGY_ZONE, LIFETIME_TEMP,
                g_strdup("Its blocks die within their frame."));
    } else if (share_of(habits->stack_like_frees, habits_requests(habits)) >= POOL_COVERAGE) {
        propose(subject, STRATEGY_ZONE, LIFETIME_TEMP,
                g_strdup("Its blocks are freed newest first."));
    }
}

static void propose_sharing(Subject *subject) {
    const Habits *habits = &subject->profile.habits;
    double revisited = share_of(habits->repeated_resources, habits->count[EVENT_RESOURCE]);
    double repeated = share_of(habits->repeated_strings, habits->count[EVENT_STRING]);
    if (revisited >= LEAST_REPEATS) {
        propose(subject, STRATEGY_LRU, LIFETIME_UNDECLARED,
                g_strdup_printf("%s of its requests are for a resource that it had before.",
                                text_percent(revisited).text));
    }
    if (repeated >= LEAST_REPEATS) {
        propose(subject, STRATEGY_STRINGS, LIFETIME_UNDECLARED,
                g_strdup_printf("%s of its strings repeat one that it holds.",
                                text_percent(repeated).text));
    }
}

static void propose_all(Subject *subject, const Evidence *evidence, bool one_zone) {
    StrategyId lasting = one_zone ? STRATEGY_ZONE : STRATEGY_ROHEAP;
    bool one_size = regularity(&subject->profile, 2, LARGEST_POOL_SIZE) >= ONE_SIZE_SHARE;
    propose_sharing(subject);
    if (!one_size) {
        propose_temporaries(subject, evidence);
    }
    if (evidence->has_levels) {
        propose(subject, lasting, LIFETIME_LEVEL,
                g_strdup("Its blocks are built up in a level and die with it."));
    }
    propose(subject, lasting, LIFETIME_GLOBAL, g_strdup("Its blocks are loaded once and kept."));
    propose_pool(subject);
    if (one_size) {
        propose_temporaries(subject, evidence);
    }
}

void candidates_propose(Subject *subject, const Evidence *evidence, bool one_zone) {
    propose_all(subject, evidence, one_zone);
    // Marks reset these, and the zone is shared, so they belong to the main thread.
    for (guint i = subject->candidates->len; subject->beside_main && i-- > 0;) {
        const Candidate *candidate = subject->candidates->pdata[i];
        if (candidate_bumps(candidate)) {
            g_ptr_array_remove_index(subject->candidates, i);
            subject_object(subject,
                           "It runs beside the main thread, which rules out an ROHeap or zone.");
        }
    }
}
