// The sites that made a request, with their stacks unfolded into functions, inlined ones included.
#pragma once

#include "profile/rule.h"
#include "profile/survey.h"
#include "trace/catalog.h"

// Text is printable and never NULL. Code without a name counts as one function a return address.
typedef struct {
    const char *name; // as name_bare gives it, or "game+0x1a2b"
    const char *path;
    const char *module;
    const char *module_stem;
    bool named;
    bool is_template;
    bool is_wrapper;
    uint32_t family; // set by families_find; 0 for none
} Function;

typedef struct {
    uint32_t function;
    uint32_t line;
    uint64_t offset;
} Frame;

typedef struct {
    uint32_t site;
    uint32_t first; // its stack in `stacks`, the innermost frame first
    uint32_t depth;
    uint32_t origin;      // the first frame that is no wrapper; where all are, the innermost
    const char *declared; // the subsystem that the game named, or NULL
    double weight;        // its share of requests, bytes and memory held; see calls_weigh
    const Rule *rule;     // the one that took it, or NULL
} Call;

typedef struct {
    const Survey *survey;
    GArray *functions; // Function
    GArray *frames;    // Frame
    GArray *stacks;    // uint32_t frame numbers
    GArray *list;      // Call
    GStringChunk *text;
} Calls;

Calls *calls_new(const Catalog *catalog, const Survey *survey);
void calls_free(Calls *calls);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Calls, calls_free)

// The weights of the calls that are not ignored come to 1.
void calls_weigh(Calls *calls);
void calls_find_origins(Calls *calls);
// An array of every Call.
GPtrArray *calls_all(const Calls *calls);
// Moves the calls that pass the rule's tests from `open` to the returned array, keeping the order.
GPtrArray *calls_take(const Calls *calls, GPtrArray *open, const Rule *rule);
// The origin's name for people. The call has a stack.
char *calls_origin_name(const Calls *calls, const Call *call);

static inline bool function_can_own(const Function *function) {
    return !function->is_wrapper && function->family != 0 &&
           !(function->named && g_str_equal(function->name, "main"));
}

static inline uint32_t calls_frame_number(const Calls *calls, const Call *call, uint32_t depth) {
    return g_array_index(calls->stacks, uint32_t, call->first + depth);
}

static inline const Frame *calls_frame(const Calls *calls, const Call *call, uint32_t depth) {
    return &g_array_index(calls->frames, Frame, calls_frame_number(calls, call, depth));
}

static inline Function *calls_function(const Calls *calls, uint32_t number) {
    return &g_array_index(calls->functions, Function, number);
}

static inline Function *calls_function_at(const Calls *calls, const Call *call, uint32_t depth) {
    return calls_function(calls, calls_frame(calls, call, depth)->function);
}
