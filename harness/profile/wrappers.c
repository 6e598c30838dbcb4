#include "profile/wrappers.h"

#include <string.h>

enum { SET_SIZE = 6, ROUNDS = 10, MAX_HELPERS = 2, MAX_CALL_SITES = 3, LINE_WIDTH = 76 };

// Lighter wrappers change no subsystem, and a stripped game has hundreds.
static const double min_weight = 0.002;

static const char *const runtime_modules[] = {"libc",      "libm",   "libdl",     "libpthread",
                                              "libstdc++", "libc++", "libc++abi", "libgcc_s",
                                              "ld-linux*", NULL};
static const char *const runtime_paths[] = {"/usr/include/*", "*/include/c++/*", NULL};
static const char *const runtime_names[] = {
    "std::*", "__gnu_cxx::*", "__cxa_*", "boost::*", "eastl::*", "absl::*", "*operator new*", NULL};
// These two are looked for in the last part of a name, in small letters.
static const char *const sure_words[] = {"malloc",  "calloc", "realloc",  "strdup",
                                         "strndup", "memdup", "memalign", NULL};
static const char *const likely_words[] = {"alloc",  "mem",  "dup",    "new",    "grow", "reserve",
                                           "resize", "push", "append", "insert", NULL};

// Counts different values, up to SET_SIZE.
typedef struct {
    uint64_t values[SET_SIZE];
    unsigned count;
} SmallSet;

// How a function is used by the calls that it may be allocating for.
typedef struct {
    SmallSet callers;
    SmallSet families; // of callers, other than its own
    SmallSet sizes;    // one for each caller
    SmallSet call_sites;
    double weight;
} Evidence;

// How far the search has come along one stack.
typedef struct {
    const Call *call;
    uint32_t origin;
    uint32_t at;   // the frame on trial; those from `origin` to here only serve it
    bool is_fresh; // it has not yet given its evidence there
} Probe;

static bool set_add(SmallSet *set, uint64_t value) {
    for (unsigned i = 0; i < set->count; i++) {
        if (set->values[i] == value) {
            return false;
        }
    }
    if (set->count < SET_SIZE) {
        set->values[set->count++] = value;
    }
    return true;
}

static bool matches_any(const char *const *patterns, const char *text) {
    while (*patterns != NULL && !pattern_matches(*patterns, text)) {
        patterns++;
    }
    return *patterns != NULL;
}

static bool has_word(const Function *function, const char *const *words) {
    if (!function->named) {
        return false;
    }
    const char *colon = strrchr(function->name, ':');
    g_autofree char *last = g_ascii_strdown(colon != NULL ? colon + 1 : function->name, -1);
    for (; *words != NULL; words++) {
        const char *found = strstr(last, *words);
        // "preallocate" is no realloc.
        if (found != NULL && !(found > last && found[-1] == 'p' && found[0] == 'r')) {
            return true;
        }
    }
    return false;
}

static bool is_named_by(const Rules *rules, RuleKind kind, const Function *function) {
    for (guint i = 0; i < rules->list->len; i++) {
        const Rule *rule = &g_array_index(rules->list, Rule, i);
        if (rule->kind == kind && pattern_matches(rule->name, function->name)) {
            return true;
        }
    }
    return false;
}

void wrappers_mark(Calls *calls, const Rules *rules) {
    for (guint i = 0; i < calls->functions->len; i++) {
        Function *function = calls_function(calls, i);
        function->is_wrapper =
            (matches_any(runtime_modules, function->module_stem) ||
             matches_any(runtime_paths, function->path) ||
             (function->named && matches_any(runtime_names, function->name)) ||
             has_word(function, sure_words) || is_named_by(rules, RULE_WRAPPER, function)) &&
            !is_named_by(rules, RULE_OWNER, function);
    }
}

// The next frame outwards that is another function and no wrapper, or the stack's depth.
static uint32_t caller_of(const Calls *calls, const Call *call, uint32_t frame) {
    const Function *callee = calls_function_at(calls, call, frame);
    while (frame < call->depth && (calls_function_at(calls, call, frame) == callee ||
                                   calls_function_at(calls, call, frame)->is_wrapper)) {
        frame++;
    }
    return frame;
}

static void add_evidence(const Calls *calls, const Probe *probe, Evidence *all) {
    const Call *call = probe->call;
    uint32_t above = caller_of(calls, call, probe->at);
    if (above == call->depth) {
        return;
    }
    const Frame *frame = calls_frame(calls, call, probe->at);
    const SiteUse *use = &calls->survey->sites[call->site];
    Evidence *evidence = &all[frame->function];
    evidence->weight += call->weight;
    set_add(&evidence->call_sites, frame->line != 0 ? frame->line : frame->offset);
    if (set_add(&evidence->callers, calls_frame(calls, call, above)->function)) {
        set_add(&evidence->sizes, use->bytes / use->requests);
    }
    uint32_t family = calls_function_at(calls, call, above)->family;
    if (family != calls_function(calls, frame->function)->family) {
        set_add(&evidence->families, family);
    }
}

// A wrapper is small, serves unrelated callers, and lets them choose the size. A constructor has
// many callers too, but one size.
static bool is_convincing(const Function *function, const Evidence *evidence) {
    if (evidence->weight < min_weight || evidence->families.count < 2) {
        return false;
    }
    if (function->is_template) {
        return true;
    }
    if (has_word(function, likely_words)) {
        return evidence->sizes.count >= 2;
    }
    return evidence->call_sites.count <= MAX_CALL_SITES && evidence->sizes.count >= 3 &&
           evidence->families.count >= (function->named ? 3 : 4);
}

// Moves past a wrapper, taking its helpers with it, or on to the only caller of a small function.
static void advance(const Calls *calls, Probe *probe, const Evidence *all, const bool *convicted,
                    bool *found) {
    const Call *call = probe->call;
    uint32_t number = calls_frame(calls, call, probe->at)->function;
    const Evidence *evidence = &all[number];
    bool is_helper = evidence->callers.count == 1 && evidence->call_sites.count == 1 &&
                     probe->at - probe->origin < MAX_HELPERS;
    probe->is_fresh = false;
    if (!convicted[number] && !is_helper) {
        return;
    }
    uint32_t above = caller_of(calls, call, probe->at);
    if (above == call->depth) {
        return;
    }
    for (; convicted[number] && probe->origin < above; probe->origin++) {
        uint32_t passed = calls_frame(calls, call, probe->origin)->function;
        found[passed] |= convicted[passed] ||
                         (all[passed].weight >= min_weight && all[passed].callers.count == 1);
    }
    probe->at = above;
    probe->is_fresh = true;
}

static void find_wrappers(Calls *calls, const Rules *rules, bool *found) {
    guint count = calls->functions->len;
    g_autofree Evidence *evidence = g_new0(Evidence, count + 1);
    g_autofree bool *convicted = g_new0(bool, count + 1);
    g_autofree Probe *probes = g_new(Probe, calls->list->len + 1);
    Probe *end = probes;
    for (guint i = 0; i < calls->list->len; i++) {
        const Call *call = &g_array_index(calls->list, Call, i);
        if (call->depth > 1) {
            *end++ = (Probe){call, call->origin, call->origin, true};
        }
    }
    for (int round = 0; round < ROUNDS; round++) {
        for (Probe *probe = probes; probe < end; probe++) {
            if (probe->is_fresh) {
                add_evidence(calls, probe, evidence);
            }
        }
        for (guint i = 0; i < count; i++) {
            const Function *function = calls_function(calls, i);
            convicted[i] = convicted[i] || (is_convincing(function, &evidence[i]) &&
                                            !is_named_by(rules, RULE_OWNER, function));
        }
        for (Probe *probe = probes; probe < end; probe++) {
            advance(calls, probe, evidence, convicted, found);
        }
    }
}

void wrappers_discover(Calls *calls, const Rules *rules, GString *text) {
    g_autofree bool *found = g_new0(bool, calls->functions->len + 1);
    find_wrappers(calls, rules, found);
    g_autoptr(GHashTable) names = g_hash_table_new(NULL, NULL); // equal names share an address
    size_t line_start = text->len;
    for (guint i = 0; i < calls->functions->len; i++) {
        const Function *function = calls_function(calls, i);
        if (found[i] && !function->is_wrapper && !is_named_by(rules, RULE_OWNER, function) &&
            g_hash_table_add(names, (char *)function->name)) {
            if (text->len - line_start > LINE_WIDTH) {
                line_start = g_string_append_c(text, '\n')->len;
            }
            g_autofree char *pattern = pattern_literal(function->name);
            rule_write_word(g_string_append(text, text->len == line_start ? "wrapper" : ""),
                            pattern);
        }
    }
    g_string_append(text, text->len > line_start ? "\n" : "");
    for (guint i = 0; i < calls->functions->len; i++) {
        Function *function = calls_function(calls, i);
        function->is_wrapper |= g_hash_table_contains(names, function->name);
    }
}
