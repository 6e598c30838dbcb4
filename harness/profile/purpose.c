#include "profile/purpose.h"

static const double min_shared_weight = 0.1;
static const double min_owner_weight = 0.01; // of its part of the members, and of its own data
static const double min_life_ratio = 6;
static const double lasting = 0.25; // of the run: the longer of two lives that differ enough

typedef struct {
    double served;     // the weight of the members under it
    double nearest;    // the weight of those that have no candidate nearer
    const Call *last;  // keeps a stack from counting twice
    bool is_candidate; // some of the members are under it, and some are not
    double own_weight;
    double own_life; // the sum of weight times life
} Owner;

static uint32_t origin_family(const Calls *calls, const Call *call) {
    return calls_function_at(calls, call, call->origin)->family;
}

static Owner *nearest_candidate(const Calls *calls, const Call *call, Owner *owners) {
    for (uint32_t at = call->origin; at < call->depth; at++) {
        const Function *function = calls_function_at(calls, call, at);
        if (function_can_own(function) && function->named &&
            owners[function->family].is_candidate) {
            return &owners[function->family];
        }
    }
    return NULL;
}

// Returns the weight of all the members.
static double weigh_served(const Calls *calls, const GPtrArray *members, Owner *owners) {
    double total = 0;
    for (guint i = 0; i < members->len; i++) {
        const Call *call = members->pdata[i];
        total += call->weight;
        for (uint32_t at = call->origin; at < call->depth; at++) {
            Owner *owner = &owners[calls_function_at(calls, call, at)->family];
            owner->served += owner->last != call ? call->weight : 0;
            owner->last = call;
        }
    }
    return total;
}

static void weigh_own_data(const Calls *calls, uint32_t shared_family, Owner *owners) {
    for (guint i = 0; i < calls->list->len; i++) {
        const Call *call = &g_array_index(calls->list, Call, i);
        Owner *owner = nearest_candidate(calls, call, owners);
        if (owner != NULL && origin_family(calls, call) != shared_family) {
            owner->own_weight += call->weight;
            owner->own_life += call->weight * survey_mean_life(calls->survey, call->site);
        }
    }
}

// Leaves as candidates the owners that have data of their own, and finds whom each member serves.
static void weigh_nearest(const Calls *calls, const GPtrArray *members, Owner *owners,
                          uint32_t count) {
    for (Owner *owner = owners; owner < owners + count; owner++) {
        owner->is_candidate = owner->own_weight >= min_owner_weight;
    }
    for (guint i = 0; i < members->len; i++) {
        const Call *call = members->pdata[i];
        Owner *owner = nearest_candidate(calls, call, owners);
        if (owner != NULL) {
            owner->nearest += call->weight;
        }
    }
}

static bool lives_differ(const Calls *calls, const Owner *a, const Owner *b) {
    double longer = MAX(a->own_life / a->own_weight, b->own_life / b->own_weight);
    double shorter = MIN(a->own_life / a->own_weight, b->own_life / b->own_weight);
    return longer >= shorter * min_life_ratio && longer >= lasting * (double)calls->survey->events;
}

static uint32_t heaviest_odd_owner(const Calls *calls, const Owner *owners, uint32_t count) {
    const Owner *chief = owners;
    for (const Owner *owner = owners; owner < owners + count; owner++) {
        chief = owner->nearest > chief->nearest ? owner : chief;
    }
    const Owner *odd = owners;
    for (const Owner *owner = owners; owner < owners + count; owner++) {
        // One that is mostly above other owners would swallow them.
        if (owner->nearest >= MAX(min_owner_weight, owner->served / 2) &&
            owner->nearest > odd->nearest && lives_differ(calls, owner, chief)) {
            odd = owner;
        }
    }
    return (uint32_t)(odd - owners);
}

uint32_t purpose_odd_owner(const Calls *calls, uint32_t family_count, const GPtrArray *members) {
    g_autofree Owner *owners = g_new0(Owner, family_count);
    double total = weigh_served(calls, members, owners);
    if (total < min_shared_weight) {
        return 0;
    }
    for (Owner *owner = owners; owner < owners + family_count; owner++) {
        owner->is_candidate = MIN(owner->served, total - owner->served) >= min_owner_weight;
    }
    weigh_own_data(calls, origin_family(calls, members->pdata[0]), owners);
    weigh_nearest(calls, members, owners, family_count);
    return heaviest_odd_owner(calls, owners, family_count);
}
