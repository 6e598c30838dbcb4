#include "profile/profile.h"

#include "profile/profile_sizes.h"
#include "trace/huge_pages.h"

#define NO_SLOT UINT32_MAX

// The program is shutting down once all but this share of its requests are behind it.
enum { SHUT_DOWN_ONE_IN = 1000 };

// In events. Slots come in no order, so most of a pass would be spent waiting for their blocks.
enum { LOOK_AHEAD = 24 };

// Only what a free's event does not tell, so that four fit in a cache line.
typedef struct {
    uint32_t marks; // passed when it was requested
    uint32_t thread;
    uint32_t older, newer; // among its subsystem's live blocks
} Block;

typedef struct {
    uint64_t live_bytes;
    uint32_t newest;
    uint32_t frame; // the one that `frame_requests` counts
    uint64_t frame_requests;
    SizeCounter sizes;
} Running;

typedef struct {
    Profile *profile;
    Caller *callers;
    Block *blocks;
    Running *running;
    uint32_t *string_keys; // by slot
    uint32_t marks, frames;
    uint32_t level_start; // `marks` just after the last level mark
    uint64_t marks_left, levels_left;
    bool in_frame; // the last mark ended a frame, so this is no start-up or level load
    uint64_t requests_left;
    uint64_t shut_down_requests;
    GArray *live_strings;   // uint32_t, by key
    GArray *resource_loads; // uint32_t, by key
} Profiler;

void habits_add(Habits *sum, const Habits *habits) {
    uint64_t totals[sizeof(Habits) / sizeof(uint64_t)];
    uint64_t parts[G_N_ELEMENTS(totals)];
    memcpy(totals, sum, sizeof totals);
    memcpy(parts, habits, sizeof parts);
    for (size_t i = 0; i < G_N_ELEMENTS(totals); i++) {
        totals[i] += parts[i];
    }
    memcpy(sum, totals, sizeof totals);
}

static uint32_t *counter_of(GArray *counters, uint32_t key) {
    if (key >= counters->len) {
        g_array_set_size(counters, key + 1);
    }
    return &g_array_index(counters, uint32_t, key);
}

// A block counts as outliving the marks to come, until a free shows otherwise.
static void add_request(Profiler *profiler, const Event *event, Caller *caller, Running *running) {
    profiler->blocks[event->slot] =
        (Block){profiler->marks, event->thread, running->newest, NO_SLOT};
    if (running->newest != NO_SLOT) {
        profiler->blocks[running->newest].newer = event->slot;
    }
    running->newest = event->slot;
    profiler->requests_left--;
    caller->habits.bytes += event->size;
    caller->habits.outlive_frame += profiler->marks_left > 0;
    caller->habits.outlive_level += profiler->levels_left > 0;
    if (event->op == EVENT_STRING) {
        profiler->string_keys[event->slot] = event->key;
        bool repeated = (*counter_of(profiler->live_strings, event->key))++ > 0;
        caller->habits.repeated_strings += repeated;
        caller->habits.repeated_string_bytes += repeated ? event->size : 0;
    } else if (event->op == EVENT_RESOURCE) {
        caller->habits.repeated_resources +=
            (*counter_of(profiler->resource_loads, event->key))++ > 0;
    }
    if (profiler->in_frame) {
        running->frame_requests =
            running->frame == profiler->frames ? running->frame_requests + 1 : 1;
        running->frame = profiler->frames;
        uint64_t *most = &profiler->profile->subsystems[caller->subsystem].most_requests_a_frame;
        *most = MAX(*most, running->frame_requests);
    }
}

static Span end_block(const Profiler *profiler, const Block *block, Habits *habits) {
    const uint64_t *in_trace = profiler->profile->workload->survey.count;
    uint32_t marks_passed = profiler->marks - block->marks;
    bool same_level = marks_passed <= profiler->marks - profiler->level_start;
    habits->outlive_frame -= marks_passed == 0 && profiler->marks_left > 0;
    habits->outlive_level -= same_level && profiler->levels_left > 0;
    if (marks_passed == 0 && in_trace[EVENT_FRAME] > 0) {
        return SPAN_FRAME;
    }
    if (same_level && in_trace[EVENT_LEVEL] > 0) {
        return SPAN_LEVEL;
    }
    return profiler->requests_left <= profiler->shut_down_requests ? SPAN_END : SPAN_OTHER;
}

static void add_free(Profiler *profiler, const Event *event, Caller *caller, Running *running) {
    const Block *block = &profiler->blocks[event->slot];
    caller->habits.cross_thread_frees += event->thread != block->thread;
    caller->habits.spans[end_block(profiler, block, &caller->habits)]++;
    if (block->newer == NO_SLOT) {
        caller->habits.stack_like_frees++;
        running->newest = block->older;
    } else {
        profiler->blocks[block->newer].older = block->older;
    }
    if (block->older != NO_SLOT) {
        profiler->blocks[block->older].newer = block->newer;
    }
    if (event->kind == EVENT_STRING) {
        --*counter_of(profiler->live_strings, profiler->string_keys[event->slot]);
    }
}

static void add_block_event(Profiler *profiler, const Event *event) {
    Caller *caller = &profiler->callers[profiler->profile->caller_of_site[event->site]];
    Running *running = &profiler->running[caller->subsystem];
    uint64_t change = event_live_change(event);
    caller->habits.count[event->op]++;
    caller->habits.never_freed_bytes += change;
    running->live_bytes += change;
    if (event->op == EVENT_FREE) {
        add_free(profiler, event, caller, running);
        return;
    }
    if (event->op == EVENT_REALLOC) {
        caller->habits.cross_thread_frees += event->thread != profiler->blocks[event->slot].thread;
        caller->habits.bytes += event->size - MIN(event->size, event->old_size);
    } else {
        add_request(profiler, event, caller, running);
    }
    size_counter_add(&running->sizes, event->size);
    uint64_t *peak = &profiler->profile->subsystems[caller->subsystem].peak_live_bytes;
    *peak = MAX(*peak, running->live_bytes);
}

static bool add_events(void *context, const Event *events, size_t count) {
    Profiler *profiler = context;
    for (const Event *event = events; event < events + count; event++) {
        if (events + count - event > LOOK_AHEAD) {
            __builtin_prefetch(&profiler->blocks[event[LOOK_AHEAD].slot]);
        }
        if (!event_is_mark(event)) {
            add_block_event(profiler, event);
            continue;
        }
        profiler->marks++;
        profiler->in_frame = event->op == EVENT_FRAME;
        profiler->frames += event->op == EVENT_FRAME;
        profiler->marks_left--;
        if (event->op == EVENT_LEVEL) {
            profiler->levels_left--;
            profiler->level_start = profiler->marks;
        }
    }
    return true;
}

static void find_callers(Profile *profile) {
    const Workload *workload = profile->workload;
    const Subsystems *subsystems = &workload->subsystems;
    uint32_t site_count = catalog_site_count(workload->catalog);
    g_autoptr(GHashTable) numbers = g_hash_table_new(NULL, NULL);
    g_autofree bool *seen = g_new0(bool, subsystems->names->len + 1);
    profile->caller_of_site = g_new0(uint32_t, site_count);
    for (uint32_t site = 0; site < site_count; site++) {
        if (workload->survey.sites[site].requests == 0) {
            continue;
        }
        Caller caller = {.subsystem = subsystems->of_site[site],
                         .origin = subsystems->origin_of_site[site]};
        void *key =
            GSIZE_TO_POINTER((gsize)caller.origin * subsystems->names->len + caller.subsystem);
        void *number = NULL;
        if (!g_hash_table_lookup_extended(numbers, key, NULL, &number)) {
            number = GUINT_TO_POINTER(profile->callers->len);
            g_hash_table_insert(numbers, key, number);
            g_array_append_val(profile->callers, caller);
        }
        profile->caller_of_site[site] = GPOINTER_TO_UINT(number);
        Lifetime *declared = &profile->subsystems[caller.subsystem].declared;
        Lifetime own = subsystems->lifetimes[site];
        *declared = !seen[caller.subsystem] || *declared == own ? own : LIFETIME_UNDECLARED;
        seen[caller.subsystem] = true;
    }
}

static void finish(Profiler *profiler) {
    Profile *profile = profiler->profile;
    for (guint i = 0; i < profile->workload->subsystems.names->len; i++) {
        size_counter_finish(&profiler->running[i].sizes, &profile->subsystems[i]);
    }
    for (guint i = 0; i < profile->callers->len; i++) {
        Caller *caller = &profiler->callers[i];
        Habits *habits = &caller->habits;
        habits->never_freed = habits_requests(habits) - habits->count[EVENT_FREE];
        habits->spans[SPAN_END] += habits->never_freed;
        habits_add(&profile->subsystems[caller->subsystem].habits, &caller->habits);
    }
}

Profile *profile_new(Workload *workload, GError **error) {
    const Survey *survey = &workload->survey;
    guint count = workload->subsystems.names->len;
    g_autoptr(Profile) profile = g_new0(Profile, 1);
    profile->workload = workload;
    profile->subsystems = g_new0(SubsystemProfile, count);
    profile->callers = g_array_new(FALSE, FALSE, sizeof(Caller));
    find_callers(profile);

    g_autofree Block *blocks = g_new(Block, survey->slots + 1);
    ask_for_huge_pages(blocks, survey->slots * sizeof(Block));
    g_autofree uint32_t *string_keys = g_new(uint32_t, survey->slots);
    g_autofree Running *running = g_new(Running, count);
    for (guint i = 0; i < count; i++) {
        running[i] = (Running){.newest = NO_SLOT};
    }
    g_autoptr(GArray) live_strings = g_array_new(FALSE, TRUE, sizeof(uint32_t));
    g_autoptr(GArray) resource_loads = g_array_new(FALSE, TRUE, sizeof(uint32_t));
    uint64_t requests =
        survey->count[EVENT_ALLOC] + survey->count[EVENT_STRING] + survey->count[EVENT_RESOURCE];
    Profiler profiler = {.profile = profile,
                         .callers = (Caller *)profile->callers->data,
                         .blocks = blocks,
                         .running = running,
                         .string_keys = string_keys,
                         .marks_left = survey->count[EVENT_FRAME] + survey->count[EVENT_LEVEL],
                         .levels_left = survey->count[EVENT_LEVEL],
                         .requests_left = requests,
                         .shut_down_requests = requests / SHUT_DOWN_ONE_IN,
                         .live_strings = live_strings,
                         .resource_loads = resource_loads};
    bool scanned = workload_scan(workload, "profiling", add_events, &profiler, error);
    finish(&profiler);
    return scanned ? g_steal_pointer(&profile) : NULL;
}

void profile_free(Profile *profile) {
    g_free(profile->subsystems);
    g_array_unref(profile->callers);
    g_free(profile->caller_of_site);
    g_free(profile);
}
