#include "profile/grouping.h"

#include <math.h>
#include <string.h>

enum { MAX_FAMILIES = 12, MAX_FAMILIES_OF_MANY = 8, MAX_GROUPS = 13, MAX_SPLITS = 5 };

static const double min_weight = 0.01;   // of a subsystem, among many
static const double max_cover = 0.3;     // a caller above more than this is the game's main loop
static const double nearness = 0.85;     // what a caller loses with each frame from the origin
static const double min_life_gap = 2.5;  // in powers of two, between the parts of a split
static const double function_odds = 0.7; // against a family, as the owner in a split

// What the calls under one possible owner come to. Owners are the families, then the functions.
typedef struct {
    double weight;
    double sum;     // of weight times nearness, or times life
    uint32_t visit; // keeps a stack from counting twice
} Tally;

typedef struct {
    const Calls *calls;
    const GArray *families;
    GHashTable *reserved;
    GString *text;
    bool is_large; // it has more families than can be subsystems
    unsigned groups;
    unsigned splits;
    Tally *tallies;
    uint32_t visit;
} Grouper;

typedef struct {
    uint32_t family;
    double weight;
} Ranked;

static const Family *family_at(const Grouper *grouper, uint32_t number) {
    return &g_array_index(grouper->families, Family, number);
}

static int heaviest_first(const void *left, const void *right) {
    const Ranked *a = left;
    const Ranked *b = right;
    int order = (a->weight < b->weight) - (a->weight > b->weight);
    return order != 0 ? order : (a->family > b->family) - (a->family < b->family);
}

static Rule family_rule(const Family *family, bool under) {
    Rule rule = {.name = family->name, .test_count = 1, .tests = {family->test}};
    rule.tests[0].under = under;
    return rule;
}

static void write_rule(const Grouper *grouper, Rule rule) {
    g_autoptr(GString) name = g_string_new(rule.name);
    while (g_hash_table_contains(grouper->reserved, name->str)) {
        g_string_append(name, " (rest)");
    }
    rule.name = name->str;
    rule_write_subsystem(grouper->text, &rule);
}

static uint32_t owner_count(const Grouper *grouper) {
    return grouper->families->len + grouper->calls->functions->len;
}

static void clear_tallies(Grouper *grouper) {
    memset(grouper->tallies, 0, owner_count(grouper) * sizeof(Tally));
}

static void tally(Grouper *grouper, uint32_t owner, double weight, double value) {
    Tally *entry = &grouper->tallies[owner];
    if (entry->visit != grouper->visit) {
        *entry = (Tally){entry->weight + weight, entry->sum + weight * value, grouper->visit};
    }
}

static bool can_own(const Function *function) {
    return !function->is_wrapper && function->family != 0 &&
           !(function->named && strcmp(function->name, "main") == 0);
}

// Returns the tally of all the calls.
static Tally tally_lives(Grouper *grouper, const GPtrArray *members, uint32_t own_family) {
    const Calls *calls = grouper->calls;
    Tally total = {0};
    clear_tallies(grouper);
    for (guint i = 0; i < members->len; i++) {
        const Call *call = members->pdata[i];
        // Lives much shorter than the run are all alike: temporary.
        double life = log2(survey_mean_life(calls->survey, call->site) +
                           (double)calls->survey->events / 4096);
        total.weight += call->weight;
        total.sum += call->weight * life;
        grouper->visit++;
        for (uint32_t at = call->origin + 1; at < call->depth; at++) {
            uint32_t number = calls_frame(calls, call, at)->function;
            const Function *function = calls_function(calls, number);
            if (can_own(function) && function->family != own_family) {
                tally(grouper, function->family, call->weight, life);
            } else if (can_own(function) && function->named && grouper->is_large) {
                tally(grouper, grouper->families->len + number, call->weight, life);
            }
        }
    }
    return total;
}

// The owner that best parts long lives from short ones, or 0.
static uint32_t best_split(Grouper *grouper, const GPtrArray *members, uint32_t own_family) {
    Tally total = tally_lives(grouper, members, own_family);
    uint32_t best = 0;
    double best_gain = 0;
    for (uint32_t owner = 1; owner < owner_count(grouper); owner++) {
        Tally part = grouper->tallies[owner];
        double rest = total.weight - part.weight;
        if (part.weight < min_weight || rest < min_weight) {
            continue;
        }
        double gap = fabs(part.sum / part.weight - (total.sum - part.sum) / rest);
        bool is_family = owner < grouper->families->len && !family_at(grouper, owner)->is_address;
        double gain = part.weight * rest * gap * gap * (is_family ? 1 : function_odds);
        if (gap >= min_life_gap && gain > best_gain * 1.001) {
            best = owner;
            best_gain = gain;
        }
    }
    return best;
}

static void split_by_owner(Grouper *grouper, uint32_t family, GPtrArray *members) {
    for (uint32_t owner; grouper->splits < MAX_SPLITS && (owner = best_split(grouper, members, family)) != 0;
         grouper->splits++) {
        g_autofree char *pattern = NULL;
        Family parent = {0};
        if (owner < grouper->families->len) {
            parent = *family_at(grouper, owner);
        } else {
            parent.name = calls_function(grouper->calls, owner - grouper->families->len)->name;
            pattern = pattern_literal(parent.name);
            parent.test = (Test){TEST_FUNCTION, true, pattern};
        }
        Rule rule = family_rule(family_at(grouper, family), false);
        g_autofree char *name = g_strdup_printf("%s for %s", rule.name, parent.name);
        rule.name = name;
        rule.tests[rule.test_count++] = family_rule(&parent, true).tests[0];
        g_ptr_array_unref(calls_take(grouper->calls, members, &rule));
        write_rule(grouper, rule);
    }
}

// The families that calls originate in, the heaviest first.
static GArray *rank_origins(const Grouper *grouper, const GPtrArray *open) {
    g_autofree double *weights = g_new0(double, grouper->families->len);
    for (guint i = 0; i < open->len; i++) {
        const Call *call = open->pdata[i];
        weights[calls_function_at(grouper->calls, call, call->origin)->family] += call->weight;
    }
    GArray *ranking = g_array_new(false, false, sizeof(Ranked));
    for (uint32_t family = 1; family < grouper->families->len; family++) {
        if (weights[family] > 0) {
            g_array_append_vals(ranking, &(Ranked){family, weights[family]}, 1);
        }
    }
    g_array_sort(ranking, heaviest_first);
    return ranking;
}

static void group_by_origin(Grouper *grouper, GPtrArray *open) {
    g_autoptr(GArray) ranking = rank_origins(grouper, open);
    grouper->is_large = ranking->len > MAX_FAMILIES;
    // Where a dozen families hold nearly everything, no room is needed for callers of the rest.
    double tail = 0;
    for (guint i = MAX_FAMILIES; i < ranking->len; i++) {
        tail += g_array_index(ranking, Ranked, i).weight;
    }
    unsigned limit = tail > 0.05 ? MAX_FAMILIES_OF_MANY : MAX_FAMILIES;
    for (guint i = 0; i < ranking->len && grouper->groups < limit; i++) {
        Ranked ranked = g_array_index(ranking, Ranked, i);
        const Family *family = family_at(grouper, ranked.family);
        if (grouper->is_large && (ranked.weight < min_weight || family->is_address)) {
            continue;
        }
        Rule rule = family_rule(family, false);
        g_autoptr(GPtrArray) members = calls_take(grouper->calls, open, &rule);
        split_by_owner(grouper, ranked.family, members);
        write_rule(grouper, rule);
        grouper->groups++;
    }
}

// Adds the calls to the tallies of the families on their stacks, or takes them off.
static void tally_nearness(Grouper *grouper, const GPtrArray *list, double sign) {
    for (guint i = 0; i < list->len; i++) {
        const Call *call = list->pdata[i];
        double value = 1;
        grouper->visit++;
        for (uint32_t at = call->origin; at < call->depth; at++) {
            const Function *function = calls_function_at(grouper->calls, call, at);
            if (can_own(function)) {
                tally(grouper, function->family, sign * call->weight, value);
                value *= nearness;
            }
        }
    }
}

static uint32_t best_cover(const Grouper *grouper) {
    uint32_t best = 0;
    double best_score = 0;
    for (uint32_t family = 1; family < grouper->families->len; family++) {
        Tally entry = grouper->tallies[family];
        bool allocates_itself = entry.sum > entry.weight * (1 + nearness) / 2;
        if (entry.weight >= min_weight && (entry.weight <= max_cover || allocates_itself) &&
            entry.sum > best_score) {
            best = family;
            best_score = entry.sum;
        }
    }
    return best;
}

// Gathers what is left, which is all of a stripped game, under the callers that it has in common.
static void group_by_caller(Grouper *grouper, GPtrArray *open) {
    clear_tallies(grouper);
    tally_nearness(grouper, open, 1);
    g_autofree Tally *at_first = g_memdup2(grouper->tallies, grouper->families->len * sizeof(Tally));
    g_autoptr(GArray) chosen = g_array_new(false, false, sizeof(Ranked));
    for (uint32_t family; grouper->groups < MAX_GROUPS && (family = best_cover(grouper)) != 0;
         grouper->groups++) {
        Rule rule = family_rule(family_at(grouper, family), true);
        g_autoptr(GPtrArray) members = calls_take(grouper->calls, open, &rule);
        tally_nearness(grouper, members, -1);
        double mean_nearness = at_first[family].sum / at_first[family].weight;
        g_array_append_vals(chosen, &(Ranked){family, mean_nearness}, 1);
    }
    g_array_sort(chosen, heaviest_first); // an inner caller comes before those around it
    for (guint i = 0; i < chosen->len; i++) {
        write_rule(grouper, family_rule(family_at(grouper, g_array_index(chosen, Ranked, i).family), true));
    }
}

void grouping_write_rules(const Calls *calls, const GArray *families, GPtrArray *open,
                          GHashTable *reserved, GString *text) {
    g_autofree Tally *tallies = g_new(Tally, families->len + calls->functions->len);
    Grouper grouper = {.calls = calls, .families = families, .reserved = reserved, .text = text, .tallies = tallies};
    g_autoptr(GPtrArray) rest = g_ptr_array_new();
    for (guint i = 0; i < open->len; i++) {
        const Call *call = open->pdata[i];
        if (call->declared == NULL && call->depth > 0) {
            g_ptr_array_add(rest, open->pdata[i]);
        }
    }
    group_by_origin(&grouper, rest);
    group_by_caller(&grouper, rest);
}
