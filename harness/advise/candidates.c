#include "advise/candidates.h"

#include "support/text.h"

// A strategy must be offered most of a subsystem, or it is not that subsystem's strategy.
static const double LEAST_SHARE = 0.5;
static const double ONE_SIZE_SHARE = 0.9;
static const double LEAST_REPEATS = 0.1;
static const double LEAST_PROOF = 0.1; // of a call site's blocks, seen to die within the lifetime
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

// A block that no mark follows cannot escape, so the want of escapes proves nothing by itself.
static bool is_unproven(const Habits *habits, Lifetime lifetime, const Evidence *evidence) {
    uint64_t seen_to_die =
        habits->spans[SPAN_FRAME] + (lifetime == LIFETIME_LEVEL ? habits->spans[SPAN_LEVEL] : 0);
    return (lifetime == LIFETIME_LEVEL || (lifetime == LIFETIME_TEMP && evidence->has_frames)) &&
           share_of(seen_to_die, habits_requests(habits)) < LEAST_PROOF;
}

static char *describe_faults(const Habits *habits, Lifetime lifetime, bool strays) {
    uint64_t escaped = escapes(habits, lifetime);
    if (escaped + habits->cross_thread_frees == 0) {
        return g_strdup(strays ? "Some of its calls run on other threads"
                               : "Some of its blocks are not seen to die in the recording");
    }
    const char *fault = lifetime == LIFETIME_TEMP ? "outlive their frame" : "outlive their level";
    return g_strdup_printf("%s of %s blocks %s",
                           text_count(escaped > 0 ? escaped : habits->cross_thread_frees).text,
                           text_count(habits_requests(habits)).text,
                           escaped > 0 ? fault : "are freed or resized by another thread");
}

// Takes over `why`. Origins at which the strategy would break are left on malloc; if they make most
// of the requests, there is no candidate.
static Candidate *propose(Subject *subject, const Evidence *evidence, StrategyId strategy,
                          Lifetime lifetime, char *why) {
    const Habits *habits = &subject->profile.habits;
    Candidate *candidate = subject_add_candidate(subject, strategy, lifetime);
    candidate->why = why;
    uint64_t offered = 0;
    bool strays = false;
    for (guint i = 0; i < subject->origins->len; i++) {
        const Origin *origin = subject->origins->pdata[i];
        strays |= origin->strays;
        if (origin->strays || is_unproven(&origin->habits, lifetime, evidence) ||
            origin->habits.cross_thread_frees + escapes(&origin->habits, lifetime) > 0) {
            g_ptr_array_add(candidate->except, origin->name);
        } else {
            offered += habits_requests(&origin->habits);
        }
    }
    candidate->share = share_of(offered, habits_requests(habits));
    candidate->why_except =
        candidate->except->len > 0 ? describe_faults(habits, lifetime, strays) : NULL;
    if (candidate->share >= LEAST_SHARE) {
        return candidate;
    }
    if (share_of(escapes(habits, lifetime), habits_requests(habits)) < LEAST_REPEATS &&
        (strays || escapes(habits, lifetime) + habits->cross_thread_frees > 0)) {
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
static void propose_pool(Subject *subject, const Evidence *evidence) {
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
    Candidate *pool = propose(subject, evidence, STRATEGY_POOL, LIFETIME_UNDECLARED, why);
    if (pool != NULL) {
        pool->unit.parameters[POOL_SIZE_LIMIT] = limit;
    }
}

// With no frame to clear it, a stack never recovers from a block that is moved or freed out of
// turn.
static bool is_stack(const Habits *habits) {
    return habits->stack_like_frees == habits->count[EVENT_FREE] &&
           habits->count[EVENT_REALLOC] == 0 &&
           share_of(habits->stack_like_frees, habits_requests(habits)) >= POOL_COVERAGE;
}

static void propose_temporaries(Subject *subject, const Evidence *evidence) {
    const Habits *habits = &subject->profile.habits;
    if (evidence->has_frames) {
        propose(subject, evidence, STRATEGY_ZONE, LIFETIME_TEMP,
                g_strdup("Its blocks die within their frame."));
    } else if (is_stack(habits)) {
        propose(subject, evidence, STRATEGY_ZONE, LIFETIME_TEMP,
                g_strdup("Its blocks are freed newest first."));
    }
}

static void propose_sharing(Subject *subject, const Evidence *evidence) {
    const Habits *habits = &subject->profile.habits;
    double revisited = share_of(habits->repeated_resources, habits->count[EVENT_RESOURCE]);
    double repeated = share_of(habits->repeated_strings, habits->count[EVENT_STRING]);
    if (revisited >= LEAST_REPEATS) {
        propose(subject, evidence, STRATEGY_LRU, LIFETIME_UNDECLARED,
                g_strdup_printf("%s of its requests are for a resource that it had before.",
                                text_percent(revisited).text));
    }
    if (repeated >= LEAST_REPEATS) {
        propose(subject, evidence, STRATEGY_STRINGS, LIFETIME_UNDECLARED,
                g_strdup_printf("%s of its strings repeat one that it holds.",
                                text_percent(repeated).text));
    }
}

static void propose_all(Subject *subject, const Evidence *evidence, bool one_zone) {
    StrategyId lasting = one_zone ? STRATEGY_ZONE : STRATEGY_ROHEAP;
    bool one_size = regularity(&subject->profile, 2, LARGEST_POOL_SIZE) >= ONE_SIZE_SHARE;
    propose_sharing(subject, evidence);
    if (!one_size) {
        propose_temporaries(subject, evidence);
    }
    // In a lone level, data that is freed at shutdown looks like the level's own.
    if (evidence->has_levels &&
        (subject->profile.declared != LIFETIME_GLOBAL || evidence->changes_level)) {
        propose(subject, evidence, lasting, LIFETIME_LEVEL,
                g_strdup("Its blocks are built up in a level and die with it."));
    }
    propose(subject, evidence, lasting, LIFETIME_GLOBAL,
            g_strdup("Its blocks are loaded once and kept."));
    propose_pool(subject, evidence);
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
