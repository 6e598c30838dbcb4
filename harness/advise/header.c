#include "advise/header.h"

#include "measure/contender.h"
#include "measure/plan.h"
#include "support/json.h"
#include "support/text.h"

#include <heapduel/zone.h>
#include <inttypes.h>

enum { LONGEST_STEM = 48 };

static const char template[] = {
#include "header_template.inc"
};

typedef struct {
    const PlanEntry *entry;
    const json_t *json;
} Listed;

// The parts that depend on the plan.
typedef struct {
    GString *constants;
    GString *choices;
    GString *reserves;
    GHashTable *uses; // how often each constant was asked for
    unsigned units;
    bool has_zone;
    uint64_t zone_size;
} Parts;

// One line of a comment. What could end it, nest one, splice lines or form a trigraph is in octal.
static void append_line(GString *out, const char *label, const char *text) {
    g_string_append_printf(out, "     * %s", label);
    char before = ' ';
    for (const char *at = text; *at != '\0'; before = *at++) {
        if (!g_ascii_isprint(*at) || *at == '\\' || (*at == '?' && before == '?') ||
            (*at == '/' && (before == '*' || at[1] == '*'))) {
            g_string_append_printf(out, "\\%03o", (unsigned char)*at);
        } else {
            g_string_append_c(out, *at);
        }
    }
    g_string_append_c(out, '\n');
}

// The table owns the result.
static const char *new_constant(GHashTable *uses, const char *name) {
    g_autoptr(GString) stem = g_string_new(NULL);
    for (const char *at = name; *at != '\0' && stem->len < LONGEST_STEM; at++) {
        if (g_ascii_isalnum(*at)) {
            g_string_append(stem, at == name || !g_ascii_isalnum(at[-1]) ? "_" : "");
            g_string_append_c(stem, g_ascii_toupper(*at));
        }
    }
    char *plain = g_strconcat("ADVICE_FOR", stem->len > 0 ? stem->str : "_UNNAMED", NULL);
    char *constant = g_strdup(plain);
    guint count = GPOINTER_TO_UINT(g_hash_table_lookup(uses, plain));
    while (g_hash_table_contains(uses, constant)) {
        g_free(constant);
        constant = g_strdup_printf("%s_%u", plain, ++count);
    }
    g_hash_table_insert(uses, constant, GUINT_TO_POINTER(1));
    g_hash_table_insert(uses, plain, GUINT_TO_POINTER(MAX(count, 1)));
    return constant;
}

static void describe(GString *out, Listed listed) {
    const PlanEntry *entry = listed.entry;
    const json_t *sites = json_object_get(listed.json, "sites");
    g_string_append(out, "    /*\n");
    append_line(out, "Subsystem: ", entry->name);
    append_line(out,
                "Strategy: ", entry->on_malloc ? "malloc" : strategies[entry->unit.strategy]->name);
    if (*json_string_at(listed.json, "why") != '\0') {
        append_line(out, "Why: ", json_string_at(listed.json, "why"));
    }
    for (size_t i = 0; i < json_array_size(sites); i++) {
        append_line(out, "Change: ", json_string_at(json_array_get(sites, i), "name"));
    }
    uint64_t count = json_count(listed.json, "site_count");
    if (count > json_array_size(sites)) {
        append_line(out, "Call sites with fewer requests, not listed: ",
                    text_count(count - json_array_size(sites)).text);
    }
    for (guint i = 0; i < entry->except->len; i++) {
        append_line(out, "Leave on malloc: ", entry->except->pdata[i]);
    }
    if (*json_string_at(listed.json, "why_except") != '\0') {
        append_line(out, "Why on malloc: ", json_string_at(listed.json, "why_except"));
    }
    g_string_append(out, "     */\n");
}

static void add_reserves(Parts *parts, const UnitSpec *unit) {
    for (uint64_t i = 0; i < G_N_ELEMENTS(unit->reserve); i++) {
        if (unit->reserve[i] != 0) {
            g_string_append_printf(parts->reserves, "    {%u, %" PRIu64 ", %" PRIu32 "},\n",
                                   parts->units, (i + 1) * pool_step(unit), unit->reserve[i]);
        }
    }
}

static const char *way_of(const PlanEntry *entry) {
    if (entry->on_malloc) {
        return "MALLOC";
    }
    switch (entry->unit.strategy) {
    case STRATEGY_ZONE:
        return entry->lifetime == LIFETIME_GLOBAL ? "ZONE_GLOBAL"
               : entry->lifetime == LIFETIME_TEMP ? "ZONE_TEMP"
                                                  : "ZONE_LEVEL";
    case STRATEGY_STRINGS:
        return entry->unit.parameters[STRINGS_IN_ROHEAP] != 0 ? "STRINGS_IN_ROHEAP" : "STRINGS";
    case STRATEGY_POOL:
        return "POOL";
    case STRATEGY_LRU:
        return "LRU";
    default:
        return "ROHEAP";
    }
}

static void add_choice(Parts *parts, const PlanEntry *entry, const char *constant) {
    const UnitSpec *unit = &entry->unit;
    uint64_t strategy = entry->on_malloc ? STRATEGY_COUNT : unit->strategy;
    bool has_unit = !entry->on_malloc && strategy != STRATEGY_ZONE;
    uint64_t size = strategy == STRATEGY_POOL     ? pool_size_limit(unit)
                    : strategy == STRATEGY_LRU    ? unit->parameters[LRU_BUDGET]
                    : strategy == STRATEGY_ROHEAP ? unit->parameters[ROHEAP_PAGE_SIZE]
                                                  : 0;
    g_string_append_printf(parts->choices,
                           "    {ADVICE_ON_%s, %u, %" PRIu64 ", %" PRIu64 "}, /* %s */\n",
                           way_of(entry), has_unit ? parts->units : 0, size,
                           strategy == STRATEGY_POOL ? pool_step(unit) : 0, constant);
    if (strategy == STRATEGY_ZONE) {
        parts->has_zone = true;
        parts->zone_size = MAX(parts->zone_size, unit->parameters[ZONE_SIZE]);
    }
    add_reserves(parts, unit);
    parts->units += has_unit;
}

static int by_name(const void *a, const void *b) {
    return strcmp(((const Listed *)a)->entry->name, ((const Listed *)b)->entry->name);
}

// In the order of their names, so that a constant keeps its meaning when the ranking changes.
static void add_subsystems(Parts *parts, const Plan *plan, const json_t *json) {
    g_autoptr(GArray) all = g_array_new(false, false, sizeof(Listed));
    for (guint i = 0; i < plan->entries->len; i++) {
        Listed listed = {plan->entries->pdata[i],
                         json_array_get(json_object_get(json, "subsystems"), i)};
        g_array_append_val(all, listed);
    }
    g_array_sort(all, by_name);
    for (guint i = 0; i < all->len; i++) {
        Listed listed = g_array_index(all, Listed, i);
        const char *constant = new_constant(parts->uses, listed.entry->name);
        describe(parts->constants, listed);
        g_string_append_printf(parts->constants, "    %s,\n", constant);
        add_choice(parts, listed.entry, constant);
    }
}

static char *plan_text(const Plan *plan, const json_t *json) {
    g_autoptr(GString) constants = g_string_new(NULL);
    g_autoptr(GString) choices = g_string_new(NULL);
    g_autoptr(GString) reserves = g_string_new(NULL);
    g_autoptr(GHashTable) uses = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Parts parts = {constants, choices, reserves, uses, 0, false, 0};
    add_subsystems(&parts, plan, json);
    if (parts.has_zone && parts.zone_size == 0) {
        parts.zone_size = HD_ZONE_SIZE;
    }
    g_string_append(constants, "    /*\n");
    append_line(constants, "For call sites to leave on malloc. The plan's malloc is ", plan->base);
    return g_strdup_printf("typedef enum advice_subsystem {\n%s     */\n    ADVICE_MALLOC\n"
                           "} advice_subsystem;\n\n"
                           "static const advice_choice advice_choices[] = {\n%s"
                           "    {ADVICE_ON_MALLOC, 0, 0, 0},\n};\n\n"
                           "static const advice_reserve advice_reserves[] = {\n%s"
                           "    {0, 0, 0},\n};\n\n"
                           "static const size_t advice_zone_size = %" PRIu64 ";\n\n"
                           "enum { ADVICE_UNITS = %u };\n",
                           constants->str, choices->str, reserves->str, parts.zone_size,
                           MAX(parts.units, 1));
}

bool header_save(Output *output, const json_t *json, const char *path, GError **error) {
    g_autoptr(Plan) plan = plan_from_json(json, path, DEFAULT_CACHE_BUDGET, error);
    if (plan == NULL) {
        return false;
    }
    g_autofree char *part = plan_text(plan, json);
    g_auto(GStrv) halves = g_strsplit(template, "@PLAN@", 2);
    g_autofree char *text = g_strjoinv(part, halves);
    return output_write(output, text, strlen(text), error) && output_commit(output, error);
}
