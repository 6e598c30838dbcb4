#include "profile/subsystems.h"

#include "profile/grouping.h"
#include "profile/wrappers.h"
#include "support/error.h"

// Numbers texts in order of first appearance.
typedef struct {
    GPtrArray *texts;
    GHashTable *numbers;
} Numbering;

static Numbering numbering_new(void) {
    return (Numbering){g_ptr_array_new_with_free_func(g_free),
                       g_hash_table_new(g_str_hash, g_str_equal)};
}

static uint32_t number_of(Numbering *numbering, const char *text) {
    void *number = NULL;
    if (!g_hash_table_lookup_extended(numbering->numbers, text, NULL, &number)) {
        char *copy = g_strdup(text);
        number = GUINT_TO_POINTER(numbering->texts->len);
        g_ptr_array_add(numbering->texts, copy);
        g_hash_table_insert(numbering->numbers, copy, number);
    }
    return GPOINTER_TO_UINT(number);
}

static void warn_of_idle_rule(const Rules *rules, const Rule *rule) {
    bool tests_origin = false;
    for (unsigned t = 0; t < rule->test_count; t++) {
        tests_origin |= !rule->tests[t].under && rule->tests[t].kind != TEST_DECLARED;
    }
    notice("%s, line %u: this rule takes no block%s", rules->source, rule->line,
           tests_origin ? "; without 'under', a test sees only the first frame that is no wrapper"
                        : "");
}

static void apply_rules(const Calls *calls, GPtrArray *open, const Rules *rules, RuleKind kind,
                        bool warn) {
    for (guint i = 0; i < rules->list->len; i++) {
        const Rule *rule = &g_array_index(rules->list, Rule, i);
        if (rule->kind != kind) {
            continue;
        }
        g_autoptr(GPtrArray) taken = calls_take(calls, open, rule);
        for (guint j = 0; j < taken->len; j++) {
            ((Call *)taken->pdata[j])->rule = rule;
        }
        if (warn && taken->len == 0) {
            warn_of_idle_rule(rules, rule);
        }
    }
}

static GHashTable *names_in_use(const Calls *calls) {
    GHashTable *names = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < calls->list->len; i++) {
        const Call *call = &g_array_index(calls->list, Call, i);
        const char *name = call->rule != NULL ? call->rule->name : call->declared;
        if (name != NULL) {
            g_hash_table_add(names, (char *)name);
        }
    }
    return names;
}

// Gives each call its origin and its rule, and returns the rules that the defaults came to.
static Rules *divide(Calls *calls, const Rules *rules) {
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GArray) families = NULL;
    wrappers_mark(calls, rules);
    calls_find_origins(calls);
    if (!rules->defaults_off) {
        families = families_find(calls);
        g_string_append(text, "format 1\n");
        wrappers_discover(calls, rules, text);
        calls_find_origins(calls);
    }
    g_autoptr(GPtrArray) open = calls_all(calls);
    apply_rules(calls, open, rules, RULE_IGNORE, !rules->defaults_off);
    calls_weigh(calls);
    apply_rules(calls, open, rules, RULE_SUBSYSTEM, !rules->defaults_off);
    if (!rules->defaults_off) {
        g_autoptr(GHashTable) reserved = names_in_use(calls);
        grouping_write_rules(calls, families, open, reserved, text);
        g_string_append(text, "defaults off\n");
    }
    g_autoptr(GError) error = NULL;
    Rules *found = rules_parse(text->str, "the default rules", &error);
    g_assert_no_error(error);
    apply_rules(calls, open, found, RULE_SUBSYSTEM, false);
    return found;
}

static void name_subsystems(Subsystems *subsystems, const Calls *calls) {
    Numbering names = numbering_new();
    for (guint i = 0; i < calls->list->len; i++) {
        const Call *call = &g_array_index(calls->list, Call, i);
        const char *name = call->rule != NULL ? call->rule->name : call->declared;
        subsystems->of_site[call->site] = number_of(&names, name != NULL ? name : "other");
        subsystems->ignored[call->site] = call->rule != NULL && call->rule->kind == RULE_IGNORE;
    }
    subsystems->names = names.texts;
    g_hash_table_unref(names.numbers);
}

static void name_origins(Subsystems *subsystems, const Calls *calls) {
    Numbering origins = numbering_new();
    number_of(&origins, "unknown");
    g_autofree uint32_t *of_frame = g_new0(uint32_t, calls->frames->len + 1);
    for (guint i = 0; i < calls->list->len; i++) {
        const Call *call = &g_array_index(calls->list, Call, i);
        if (call->depth == 0) {
            continue;
        }
        uint32_t *origin = &of_frame[calls_frame_number(calls, call, call->origin)];
        if (*origin == 0) {
            g_autofree char *name = calls_origin_name(calls, call);
            *origin = number_of(&origins, name);
        }
        subsystems->origin_of_site[call->site] = *origin;
    }
    subsystems->origins = origins.texts;
    g_hash_table_unref(origins.numbers);
}

// By subsystem, what the first rule about it says.
static uint8_t *ruled_lifetimes(const GPtrArray *names, const Rules *rules) {
    uint8_t *lifetimes = g_new0(uint8_t, names->len + 1);
    for (guint i = 0; i < rules->list->len; i++) {
        const Rule *rule = &g_array_index(rules->list, Rule, i);
        bool used = rule->kind != RULE_LIFETIME;
        for (guint j = 0; j < names->len && rule->kind == RULE_LIFETIME; j++) {
            if (lifetimes[j] == LIFETIME_UNDECLARED &&
                (g_str_equal(rule->name, names->pdata[j]) ||
                 pattern_matches(rule->name, names->pdata[j]))) {
                lifetimes[j] = (uint8_t)rule->lifetime;
                used = true;
            }
        }
        if (!used && !rules->defaults_off) {
            notice("%s, line %u: no subsystem takes this lifetime", rules->source, rule->line);
        }
    }
    return lifetimes;
}

void subsystems_assign(Subsystems *subsystems, const Catalog *catalog, const Survey *survey,
                       const Rules *rules) {
    g_autoptr(Rules) none = rules_parse("", "", NULL);
    rules = rules != NULL ? rules : none;
    g_autoptr(Calls) calls = calls_new(catalog, survey);
    g_autoptr(Rules) found = divide(calls, rules);
    uint32_t site_count = catalog_site_count(catalog);
    *subsystems = (Subsystems){
        .of_site = g_new0(uint32_t, site_count),
        .lifetimes = g_new0(uint8_t, site_count),
        .ignored = g_new0(bool, site_count),
        .origin_of_site = g_new0(uint32_t, site_count),
        .rules_text = g_strconcat(rules->text->str, found->text->str, NULL),
    };
    name_subsystems(subsystems, calls);
    name_origins(subsystems, calls);
    g_autofree uint8_t *ruled = ruled_lifetimes(subsystems->names, rules);
    for (guint i = 0; i < calls->list->len; i++) {
        uint32_t site = g_array_index(calls->list, Call, i).site;
        uint8_t lifetime = ruled[subsystems->of_site[site]];
        subsystems->lifetimes[site] = lifetime != LIFETIME_UNDECLARED
                                          ? lifetime
                                          : (uint8_t)catalog_site(catalog, site).lifetime;
    }
}

void subsystems_drop_unused(Subsystems *subsystems, const Catalog *catalog, const Survey *survey) {
    Numbering names = numbering_new();
    for (uint32_t site = 0; site < catalog_site_count(catalog); site++) {
        uint32_t *number = &subsystems->of_site[site];
        *number = survey->sites[site].requests > 0
                      ? number_of(&names, subsystems->names->pdata[*number])
                      : 0;
    }
    g_ptr_array_unref(subsystems->names);
    subsystems->names = names.texts;
    g_hash_table_unref(names.numbers);
}

void subsystems_clear(Subsystems *subsystems) {
    g_clear_pointer(&subsystems->names, g_ptr_array_unref);
    g_clear_pointer(&subsystems->of_site, g_free);
    g_clear_pointer(&subsystems->lifetimes, g_free);
    g_clear_pointer(&subsystems->ignored, g_free);
    g_clear_pointer(&subsystems->origins, g_ptr_array_unref);
    g_clear_pointer(&subsystems->origin_of_site, g_free);
    g_clear_pointer(&subsystems->rules_text, g_free);
}
