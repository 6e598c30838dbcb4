#include "measure/contender.h"

#include "measure/library.h"
#include "support/error.h"
#include "support/json.h"
#include "support/text.h"

#include <string.h>

enum { MAX_BACKENDS = 64 };

// Splits at `separator` outside brackets, and trims the pieces.
static GStrv split_outside_brackets(const char *text, char separator, int most) {
    g_autoptr(GStrvBuilder) pieces = g_strv_builder_new();
    int depth = 0;
    for (const char *start = text, *at = text;; at++) {
        depth += (*at == '[') - (*at == ']');
        if (*at == '\0' || (*at == separator && depth == 0 && --most > 0)) {
            g_autofree char *piece = g_strndup(start, (gsize)(at - start));
            g_strv_builder_add(pieces, g_strstrip(piece));
            start = at + 1;
        }
        if (*at == '\0') {
            return g_strv_builder_end(pieces);
        }
    }
}

// Cuts "[A=1 B=2]" off the end of `part`, and returns those settings.
static GStrv cut_settings(char *part, GError **error) {
    g_autoptr(GStrvBuilder) settings = g_strv_builder_new();
    char *open = strrchr(part, '[');
    if (open != NULL && g_str_has_suffix(part, "]")) {
        *open = '\0';
        g_auto(GStrv) words = g_strsplit_set(open + 1, " ;]", -1);
        for (char **word = words; *word != NULL; word++) {
            if (**word == '\0') {
                continue;
            }
            if (**word == '=' || strchr(*word, '=') == NULL) {
                error_usage(error, "%s: the setting '%s' is not of the form NAME=VALUE", part,
                            *word);
                return NULL;
            }
            g_strv_builder_add(settings, *word);
        }
    }
    return g_strv_builder_end(settings);
}

static bool set_parameters(UnitSpec *unit, GStrv settings, GError **error) {
    for (char **setting = settings; *setting != NULL; setting++) {
        g_auto(GStrv) parts = g_strsplit(*setting, "=", 2);
        uint64_t value;
        if (!text_parse_bytes(parts[1], &value)) {
            return error_usage(error, "%s: '%s' is not a number or a size such as 64KiB", parts[0],
                               parts[1]);
        }
        if (!unit_set_parameter(unit, parts[0], value, error)) {
            return false;
        }
    }
    return true;
}

static GStrv built_in_names(bool with_strategies) {
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    for (int i = 0; allocators[i] != NULL; i++) {
        g_strv_builder_add(names, allocators[i]->name);
    }
    for (int i = 0; with_strategies && i < STRATEGY_COUNT; i++) {
        g_strv_builder_add(names, strategies[i]->name);
    }
    return g_strv_builder_end(names);
}

static bool parse_base(Contender *contender, const char *text, GError **error) {
    g_autofree char *name = g_strdup(text);
    g_auto(GStrv) settings = cut_settings(name, error);
    if (settings == NULL) {
        return false;
    }
    if (allocator_find(name) < 0 && strchr(name, '/') == NULL && strstr(name, ".so") == NULL) {
        g_auto(GStrv) names = built_in_names(!contender->has_strategy);
        g_autofree char *hint = text_suggestion(name, (const char *const *)names);
        return error_usage(error, "no %s is named '%s'; %s",
                           contender->has_strategy ? "base allocator" : "backend", name, hint);
    }
    base_init(&contender->base, name, g_steal_pointer(&settings));
    return true;
}

static bool parse(Contender *contender, uint64_t cache_budget, GError **error) {
    g_auto(GStrv) parts = split_outside_brackets(contender->name, '+', 2);
    g_auto(GStrv) settings = cut_settings(parts[0], error);
    if (settings == NULL) {
        return false;
    }
    int strategy = strategy_find(parts[0]);
    if (strategy < 0 && library_defines(parts[0], OWN_STRATEGY_SYMBOL)) {
        strategy = STRATEGY_OWN;
        contender->own_strategy = g_canonicalize_filename(parts[0], NULL);
    }
    if (strategy < 0) {
        return parse_base(contender, contender->name, error);
    }
    contender->has_strategy = true;
    contender->unit.strategy = (uint64_t)strategy;
    if (strategy == STRATEGY_LRU) {
        contender->unit.parameters[LRU_BUDGET] = cache_budget;
    }
    return set_parameters(&contender->unit, settings, error) &&
           parse_base(contender, parts[1] != NULL ? parts[1] : allocators[0]->name, error);
}

Contender *contender_of_plan(const char *name, Plan *plan, GError **error) {
    Contender *contender = g_new0(Contender, 1);
    *contender = (Contender){.name = g_strdup(name), .has_strategy = true, .plan = plan};
    if (!parse_base(contender, plan->base, error)) {
        g_prefix_error(error, "%s: ", name);
        if (error != NULL && *error != NULL) {
            // The fault is in the plan's file, and not on the command line.
            (*error)->code = ERROR_FAILED;
        }
        g_clear_pointer(&contender, contender_free);
    }
    return contender;
}

static bool is_plan(const char *path) {
    FILE *file = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? fopen(path, "re") : NULL;
    bool opens_an_object = file != NULL && fgetc(file) == '{';
    g_clear_pointer(&file, fclose);
    return opens_an_object || g_str_has_suffix(path, ".json");
}

Contender *contender_parse(const char *text, uint64_t cache_budget, GError **error) {
    if (allocator_find(text) < 0 && strategy_find(text) < 0 && is_plan(text)) {
        g_autoptr(json_t) json = json_file_read(text, error);
        Plan *plan = json != NULL ? plan_from_json(json, text, cache_budget, error) : NULL;
        return plan != NULL ? contender_of_plan(text, plan, error) : NULL;
    }
    Contender *contender = g_new0(Contender, 1);
    contender->name = g_strdup(text);
    if (!parse(contender, cache_budget, error)) {
        g_clear_pointer(&contender, contender_free);
    }
    return contender;
}

void contender_free(Contender *contender) {
    base_clear(&contender->base);
    g_free(contender->own_strategy);
    g_clear_pointer(&contender->plan, plan_free);
    g_free(contender->name);
    g_free(contender);
}

GPtrArray *contender_parse_list(const char *list, bool with_strategies, uint64_t cache_budget,
                                GError **error) {
    g_auto(GStrv) names = list != NULL ? split_outside_brackets(list, ',', G_MAXINT)
                                       : built_in_names(with_strategies);
    g_autoptr(GPtrArray) contenders =
        g_ptr_array_new_with_free_func((GDestroyNotify)contender_free);
    for (char **name = names; *name != NULL; name++) {
        if (**name == '\0') {
            continue;
        }
        Contender *contender = contender_parse(*name, cache_budget, error);
        if (contender == NULL) {
            return NULL;
        }
        g_ptr_array_add(contenders, contender);
    }
    if (contenders->len == 0 || contenders->len > MAX_BACKENDS) {
        error_usage(error, "--backends takes from 1 to %d backends", MAX_BACKENDS);
        return NULL;
    }
    return g_steal_pointer(&contenders);
}

// An ROHeap is given back whole, so a game keeps one for each lifetime.
static void offer_everything(Routing *routing, const UnitSpec *spec, const Survey *survey) {
    uint8_t unit_of[] = {NO_UNIT, NO_UNIT, NO_UNIT, NO_UNIT};
    for (uint32_t site = 0; site < routing->site_count; site++) {
        Route *route = &routing->of_site[site];
        bool apart = spec->strategy == STRATEGY_ROHEAP && route->lifetime != LIFETIME_UNDECLARED;
        uint8_t *unit = &unit_of[apart ? route->lifetime : LIFETIME_LEVEL];
        if (*unit == NO_UNIT && survey->sites[site].requests > 0) {
            *unit = (uint8_t)routing->unit_count;
            routing->units[routing->unit_count++] = *spec;
        }
        route->unit = *unit;
    }
}

Routing *contender_route(const Contender *contender, Workload *workload, GError **error) {
    Routing *routing = routing_new(workload);
    if (contender->has_strategy && contender->plan == NULL) {
        offer_everything(routing, &contender->unit, &workload->survey);
    }
    if ((contender->plan != NULL && !plan_route(contender->plan, workload, routing, error)) ||
        !routing_make_safe(routing, workload, error)) {
        g_clear_pointer(&routing, routing_free);
    }
    return routing;
}
