#include "profile/grouping.h"

#include "profile/purpose.h"

#include <math.h>
#include <string.h>

enum { MAX_FAMILIES = 12, MAX_FAMILIES_OF_MANY = 6, MAX_GROUPS = 13, MAX_SPLITS = 6 };
enum { MAX_PURPOSES = 2 }; // parted off one family

static const double min_weight = 0.01; // of a subsystem, among many
static const double max_cover = 0.25;  // what one caller may gather
static const double trunk_weight = 0.4;
static const double nearness = 0.75;     // what a caller loses with each frame from the origin
static const double min_life_gap = 2.5;  // in powers of two, between the parts of a split
static const double function_odds = 0.7; // against a family, as the owner in a split
static const double address_odds = 0.3;

// What the calls under one possible owner come to. Owners are the families, then the functions.
typedef struct {
    double weight;
    double near;    // the weight, less with each frame between the origin and the owner
    double life;    // the sum of weight times the logarithm of the life
    uint32_t visit; // keeps a stack from counting twice
} Tally;

typedef struct {
    const Calls *calls;
    const GArray *families;
    GHashTable *reserved;
    GString *text;
    GStringChunk *words;
    bool is_large; // it has more families than can be subsystems
    unsigned groups;
    unsigned splits;
    Tally *tallies;
    Tally *at_first; // by family, before any call was grouped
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

static void tally(Grouper *grouper, uint32_t owner, double weight, double near, double life) {
    Tally *entry = &grouper->tallies[owner];
    if (entry->visit != grouper->visit) {
        *entry = (Tally){entry->weight + weight, entry->near + weight * near,
                         entry->life + weight * life, grouper->visit};
    }
}

// The main loop and its like are above so much that they tell little.
static bool is_trunk(const Grouper *grouper, uint32_t owner) {
    return owner < grouper->families->len && grouper->at_first[owner].weight > trunk_weight;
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
        total.life += call->weight * life;
        grouper->visit++;
        double near = 1;
        for (uint32_t at = call->origin + 1; at < call->depth; at++) {
            uint32_t number = calls_frame(calls, call, at)->function;
            const Function *function = calls_function(calls, number);
            if (function_can_own(function) && function->family != own_family) {
                tally(grouper, function->family, call->weight, near, life);
                near *= nearness;
            } else if (function_can_own(function) && function->named && grouper->is_large) {
                tally(grouper, grouper->families->len + number, call->weight, near, life);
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
        // Whether a distant trunk is seen at all depends on where the stack was cut off.
        bool is_distant_trunk = is_trunk(grouper, owner) && part.near < part.weight * nearness;
        if (part.weight < min_weight || rest < min_weight || is_distant_trunk) {
            continue;
        }
        double gap = fabs(part.life / part.weight - (total.life - part.life) / rest);
        double odds = owner >= grouper->families->len         ? function_odds
                      : family_at(grouper, owner)->is_address ? address_odds
                                                              : 1;
        double gain = part.near * rest * gap * gap * odds;
        if (gap >= min_life_gap && gain > best_gain * 1.001) {
            best = owner;
            best_gain = gain;
        }
    }
    return best;
}

// The part of `whole` that is called under `owner`. Its text is kept in the grouper.
static Rule owner_rule(Grouper *grouper, Rule whole, uint32_t family, uint32_t owner) {
    Family parent = {0};
    if (owner < grouper->families->len) {
        parent = *family_at(grouper, owner);
    } else {
        parent.name = calls_function(grouper->calls, owner - grouper->families->len)->name;
        g_autofree char *pattern = pattern_literal(parent.name);
        parent.test = (Test){TEST_FUNCTION, true, g_string_chunk_insert(grouper->words, pattern)};
    }
    g_autofree char *name =
        g_strdup_printf("%s for %s", family_at(grouper, family)->name, parent.name);
    whole.name = g_string_chunk_insert(grouper->words, name);
    whole.tests[whole.test_count++] = family_rule(&parent, true).tests[0];
    return whole;
}

// Parts off one owner's calls, if their lives differ enough from the rest, or returns NULL.
static GPtrArray *split_off(Grouper *grouper, uint32_t family, GPtrArray *members, Rule *rule) {
    uint32_t owner = grouper->splits < MAX_SPLITS ? best_split(grouper, members, family) : 0;
    if (owner == 0) {
        return NULL;
    }
    grouper->splits++;
    *rule = owner_rule(grouper, *rule, family, owner);
    return calls_take(grouper->calls, members, rule);
}

// An owner may serve several in turn, as a texture cache does, so each part gets one more try.
static void split_by_owner(Grouper *grouper, uint32_t family, GPtrArray *members) {
    for (;;) {
        Rule rule = family_rule(family_at(grouper, family), false);
        g_autoptr(GPtrArray) part = split_off(grouper, family, members, &rule);
        if (part == NULL) {
            return;
        }
        Rule inner_rule = rule;
        g_autoptr(GPtrArray) inner = split_off(grouper, family, part, &inner_rule);
        if (inner != NULL) {
            write_rule(grouper, inner_rule);
        }
        write_rule(grouper, rule);
    }
}

static void split_by_purpose(Grouper *grouper, uint32_t family, GPtrArray *members) {
    for (unsigned i = 0; i < MAX_PURPOSES; i++) {
        uint32_t owner = purpose_odd_owner(grouper->calls, grouper->families->len, members);
        if (owner == 0) {
            return;
        }
        Rule whole = family_rule(family_at(grouper, family), false);
        Rule rule = owner_rule(grouper, whole, family, owner);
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
        split_by_purpose(grouper, ranked.family, members);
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
            if (function_can_own(function)) {
                tally(grouper, function->family, sign * call->weight, value, 0);
                value *= nearness;
            }
        }
    }
}

// Wide callers are a last resort, since they would swallow the parts that tell more.
static uint32_t best_cover(const Grouper *grouper, bool allow_wide) {
    uint32_t best = 0;
    double best_score = 0;
    for (uint32_t family = 1; family < grouper->families->len; family++) {
        Tally entry = grouper->tallies[family];
        bool allocates_itself = entry.near > entry.weight * (1 + nearness) / 2;
        bool is_wide = !allocates_itself && (entry.weight > max_cover || is_trunk(grouper, family));
        if (entry.weight >= min_weight && (allow_wide || !is_wide) && entry.near > best_score) {
            best = family;
            best_score = entry.near;
        }
    }
    return best;
}

// Gathers what is left, which is all of a stripped game, under the callers that it has in common.
static void group_by_caller(Grouper *grouper, GPtrArray *open) {
    clear_tallies(grouper);
    tally_nearness(grouper, open, 1);
    for (; grouper->groups < MAX_GROUPS; grouper->groups++) {
        uint32_t family = best_cover(grouper, grouper->groups + 1 == MAX_GROUPS);
        family = family != 0 ? family : best_cover(grouper, true);
        if (family == 0) {
            return;
        }
        Rule rule = family_rule(family_at(grouper, family), true);
        g_autoptr(GPtrArray) members = calls_take(grouper->calls, open, &rule);
        tally_nearness(grouper, members, -1);
        write_rule(grouper, rule);
    }
}

void grouping_write_rules(const Calls *calls, const GArray *families, GPtrArray *open,
                          GHashTable *reserved, GString *text) {
    g_autofree Tally *tallies = g_new(Tally, families->len + calls->functions->len);
    Grouper grouper = {.calls = calls,
                       .families = families,
                       .reserved = reserved,
                       .text = text,
                       .words = g_string_chunk_new(256),
                       .tallies = tallies};
    g_autoptr(GPtrArray) rest = g_ptr_array_new();
    for (guint i = 0; i < open->len; i++) {
        const Call *call = open->pdata[i];
        if (call->declared == NULL && call->depth > 0) {
            g_ptr_array_add(rest, open->pdata[i]);
        }
    }
    clear_tallies(&grouper);
    tally_nearness(&grouper, rest, 1);
    g_autofree Tally *at_first = g_memdup2(tallies, families->len * sizeof(Tally));
    grouper.at_first = at_first;
    group_by_origin(&grouper, rest);
    group_by_caller(&grouper, rest);
    g_string_chunk_free(grouper.words);
}
