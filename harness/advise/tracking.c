#include "advise/tracking.h"

typedef struct {
    Evidence *evidence;
    SiteTrackers *sites;
    uint64_t sized_events; // 0 for none, as in the last of several recordings
    uint64_t events, marks, levels, all_marks;
} Following;

static void count_in_pool(Tracker *tracker, const Candidate *candidate, uint64_t size, int change,
                          bool sizing) {
    if (candidate->unit.strategy == STRATEGY_POOL && size <= pool_size_limit(&candidate->unit)) {
        uint64_t pool = (size - (size != 0)) / pool_step(&candidate->unit);
        tracker->live_blocks[pool] += (uint32_t)change;
        if (sizing) {
            tracker->sized_blocks[pool] =
                MAX(tracker->sized_blocks[pool], tracker->live_blocks[pool]);
        }
    }
}

static void track(const Following *following, Tracker *tracker, Candidate *candidate,
                  const Event *event) {
    bool sizing = following->events <= following->sized_events;
    uint64_t nul = event->kind == EVENT_STRING;
    if (!event_is_request(event)) {
        uint64_t size = (event->op == EVENT_FREE ? event->size : event->old_size) + nul;
        tracker->live_bytes -= room_aligned(size);
        count_in_pool(tracker, candidate, size, -1, false);
    }
    if (event->op == EVENT_FREE) {
        return;
    }
    uint64_t mark = candidate->lifetime == LIFETIME_TEMP    ? following->marks
                    : candidate->lifetime == LIFETIME_LEVEL ? following->levels
                                                            : 0;
    tracker->spent_bytes =
        (mark == tracker->spent_at ? tracker->spent_bytes : 0) + room_aligned(event->size + nul);
    tracker->spent_at = mark;
    tracker->live_bytes += room_aligned(event->size + nul);
    tracker->peak_live_bytes = MAX(tracker->peak_live_bytes, tracker->live_bytes);
    tracker->peak_spent_bytes = MAX(tracker->peak_spent_bytes, tracker->spent_bytes);
    tracker->sized_spent_bytes = MAX(tracker->sized_spent_bytes, sizing ? tracker->spent_bytes : 0);
    candidate->late_requests += !sizing;
    count_in_pool(tracker, candidate, event->size + nul, 1, sizing);
    if (following->marks > 0) {
        uint64_t quarter = (following->marks - 1) * QUARTERS / following->all_marks;
        tracker->quarter_peaks[quarter] = MAX(tracker->quarter_peaks[quarter], tracker->live_bytes);
        tracker->quarter_dead[quarter] =
            tracker->spent_bytes - MIN(tracker->spent_bytes, tracker->live_bytes);
    }
}

static bool follow_events(void *context, const Event *events, size_t count) {
    Following *following = context;
    for (const Event *event = events; event < events + count; event++) {
        if (event_is_mark(event)) {
            bool late = following->events >= following->sized_events;
            following->marks++;
            following->levels += event->op == EVENT_LEVEL;
            following->evidence->late_frames += late && event->op == EVENT_FRAME;
            following->evidence->late_levels += late && event->op == EVENT_LEVEL;
            continue;
        }
        following->events++;
        const SiteTrackers *site = &following->sites[event->site];
        for (unsigned i = 0; site->offered >> i != 0; i++) {
            if ((site->offered & BIT(i)) != 0) {
                track(following, &site->trackers[i], site->subject->candidates->pdata[i], event);
            }
        }
    }
    return true;
}

SiteTrackers *tracking_sites(const Workload *workload, GHashTable *trackers) {
    const Subsystems *subsystems = &workload->subsystems;
    uint32_t site_count = catalog_site_count(workload->catalog);
    SiteTrackers *sites = g_new0(SiteTrackers, site_count);
    for (uint32_t site = 0; site < site_count; site++) {
        if (workload->survey.sites[site].requests == 0) {
            continue;
        }
        const Tracked *tracked =
            g_hash_table_lookup(trackers, subsystems->names->pdata[subsystems->of_site[site]]);
        const char *origin = subsystems->origins->pdata[subsystems->origin_of_site[site]];
        unsigned excepted = GPOINTER_TO_UINT(g_hash_table_lookup(tracked->excepted, origin));
        sites[site] =
            (SiteTrackers){tracked->subject, tracked->trackers,
                           (uint8_t)((BIT(tracked->subject->candidates->len) - 1) & ~excepted)};
    }
    return sites;
}

static bool keeps_rising(const uint64_t bytes[QUARTERS]) {
    bool rises = true;
    for (int i = 1; i < QUARTERS; i++) {
        rises &= bytes[i] > bytes[i - 1] + bytes[QUARTERS - 1] / 20;
    }
    return rises;
}

static void end_recording(Tracker *tracker) {
    tracker->grows |= keeps_rising(tracker->quarter_peaks);
    tracker->churns |= keeps_rising(tracker->quarter_dead);
    memset(tracker->quarter_dead, 0, sizeof tracker->quarter_dead);
    tracker->live_bytes = tracker->spent_bytes = 0;
    memset(tracker->quarter_peaks, 0, sizeof tracker->quarter_peaks);
    memset(tracker->live_blocks, 0, sizeof tracker->live_blocks);
}

bool tracking_follow(Workload *workload, Evidence *evidence, GHashTable *trackers, GError **error) {
    g_autofree SiteTrackers *sites = tracking_sites(workload, trackers);
    const uint64_t *count = workload->survey.count;
    Following following = {evidence, sites,
                           workload == evidence->measured ? evidence->early_events : UINT64_MAX,
                           .all_marks = count[EVENT_FRAME] + count[EVENT_LEVEL]};
    bool scanned =
        workload_scan(workload, "sizing candidates on", follow_events, &following, error);
    GHashTableIter each;
    void *value;
    g_hash_table_iter_init(&each, trackers);
    while (g_hash_table_iter_next(&each, NULL, &value)) {
        const Tracked *tracked = value;
        for (guint i = 0; i < tracked->subject->candidates->len; i++) {
            end_recording(&tracked->trackers[i]);
        }
    }
    return scanned;
}

static void tracked_free(void *item) {
    Tracked *tracked = item;
    g_hash_table_unref(tracked->excepted);
    g_free(tracked->trackers);
    g_free(tracked);
}

static Tracked *tracked_new(Subject *subject) {
    Tracked *tracked = g_new(Tracked, 1);
    *tracked = (Tracked){subject, g_new0(Tracker, subject->candidates->len),
                         g_hash_table_new(g_str_hash, g_str_equal)};
    for (guint i = 0; i < subject->candidates->len; i++) {
        const GPtrArray *except = ((Candidate *)subject->candidates->pdata[i])->except;
        for (guint j = 0; j < except->len; j++) {
            unsigned bits =
                GPOINTER_TO_UINT(g_hash_table_lookup(tracked->excepted, except->pdata[j]));
            g_hash_table_insert(tracked->excepted, except->pdata[j],
                                GUINT_TO_POINTER(bits | BIT(i)));
        }
    }
    return tracked;
}

GHashTable *tracking_new(GPtrArray *subjects) {
    GHashTable *trackers = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, tracked_free);
    for (guint i = 0; i < subjects->len; i++) {
        g_hash_table_insert(trackers, ((Subject *)subjects->pdata[i])->name,
                            tracked_new(subjects->pdata[i]));
    }
    return trackers;
}
