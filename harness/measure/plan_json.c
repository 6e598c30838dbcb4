#include "measure/plan.h"

#include "support/error.h"
#include "support/json.h"
#include "support/text.h"
#include "trace/text/words.h"

#include <inttypes.h>

bool unit_set_parameter(UnitSpec *unit, const char *name, uint64_t value, GError **error) {
    const Strategy *strategy = strategies[unit->strategy];
    const char *names[MAX_PARAMETERS + 1] = {NULL};
    for (int i = 0; i < MAX_PARAMETERS && strategy->parameters[i].name != NULL; i++) {
        names[i] = strategy->parameters[i].name;
        if (g_ascii_strcasecmp(name, names[i]) == 0) {
            unit->parameters[i] = value;
            return value <= strategy->parameters[i].most ||
                   error_usage(error, "%s: %s is at most %s", strategy->name, name,
                               text_count(strategy->parameters[i].most).text);
        }
    }
    g_autofree char *hint = text_suggestion(name, names);
    return error_usage(error, "%s has no parameter '%s'; %s", strategy->name, name, hint);
}

json_t *unit_parameters_json(const UnitSpec *unit) {
    json_t *json = json_object();
    for (int i = 0; i < MAX_PARAMETERS; i++) {
        if (unit->parameters[i] != 0) {
            json_set_count(json, strategies[unit->strategy]->parameters[i].name,
                           unit->parameters[i]);
        }
    }
    json_t *reserve = json_object();
    for (uint64_t i = 0; i < G_N_ELEMENTS(unit->reserve); i++) {
        g_autofree char *size =
            g_strdup_printf("%" PRIu64, MIN((i + 1) * pool_step(unit), pool_size_limit(unit)));
        if (unit->reserve[i] != 0) {
            json_set_count(reserve, size, unit->reserve[i]);
            json_object_set(json, "reserve", reserve);
        }
    }
    json_decref(reserve);
    return json;
}

static json_t *entry_json(const PlanEntry *entry) {
    json_t *json = json_pack("{s:o, s:s}", "name", json_text(entry->name), "strategy",
                             entry->on_malloc ? "malloc" : strategies[entry->unit.strategy]->name);
    if (entry->on_malloc) {
        return json;
    }
    if (entry->lifetime != LIFETIME_UNDECLARED) {
        json_object_set_new(json, "lifetime", json_string(lifetime_words[entry->lifetime]));
    }
    json_object_set_new(json, "parameters", unit_parameters_json(&entry->unit));
    json_t *except = json_array();
    for (guint i = 0; i < entry->except->len; i++) {
        json_array_append_new(except, json_text(entry->except->pdata[i]));
    }
    json_object_set_new(json, "except", except);
    return json;
}

json_t *plan_json(const Plan *plan) {
    json_t *rules = json_array();
    g_auto(GStrv) lines = g_strsplit(plan->rules_text, "\n", -1);
    for (char **line = lines; *line != NULL; line++) {
        if (**line != '\0') {
            json_array_append_new(rules, json_text(*line));
        }
    }
    json_t *subsystems = json_array();
    for (guint i = 0; i < plan->entries->len; i++) {
        json_array_append_new(subsystems, entry_json(plan->entries->pdata[i]));
    }
    return json_pack("{s:i, s:o, s:o, s:o}", "format", PLAN_FORMAT, "base", json_text(plan->base),
                     "rules", rules, "subsystems", subsystems);
}

static bool read_amount(const json_t *json, const char *name, uint64_t *amount, GError **error) {
    double number = json_number_value(json);
    *amount = number >= 0 && number < 0x1p62 ? (uint64_t)number : 0;
    return (json_is_number(json) && (double)*amount == number) ||
           (json_is_string(json) && text_parse_bytes(json_string_value(json), amount)) ||
           error_set(error, "%s is not a whole number or a size such as \"64KiB\"", name);
}

static bool read_reserve(UnitSpec *unit, json_t *reserve, GError **error) {
    if (reserve != NULL && (unit->strategy != STRATEGY_POOL || !json_is_object(reserve))) {
        return error_set(error, "reserve belongs to a pool, and is like {\"64\": 1000}");
    }
    const char *key;
    const json_t *value;
    json_object_foreach(reserve, key, value) {
        uint64_t size = 0;
        uint64_t count = 0;
        if (!text_parse_bytes(key, &size) || size == 0 || size > pool_size_limit(unit) ||
            !read_amount(value, key, &count, NULL) || count > TRACE_MAX_LIVE_BLOCKS) {
            return error_set(
                error, "reserve: \"%s\" is not a size within the pool's limit with a count", key);
        }
        unit->reserve[(size - 1) / pool_step(unit)] = (uint32_t)count;
    }
    return true;
}

static bool read_parameters(UnitSpec *unit, json_t *parameters, GError **error) {
    if (parameters != NULL && !json_is_object(parameters)) {
        return error_set(error, "parameters is not an object");
    }
    const char *name;
    const json_t *value;
    json_object_foreach(parameters, name, value) {
        uint64_t amount;
        if (!g_str_equal(name, "reserve") && !(read_amount(value, name, &amount, error) &&
                                               unit_set_parameter(unit, name, amount, error))) {
            return false;
        }
    }
    return read_reserve(unit, json_object_get(parameters, "reserve"), error);
}

// An array of strings, or one alone.
static bool read_texts(const json_t *object, const char *key, GPtrArray *texts, GError **error) {
    const json_t *list = json_object_get(object, key);
    size_t count =
        json_is_array(list) ? json_array_size(list) : list != NULL && !json_is_null(list);
    for (size_t i = 0; i < count; i++) {
        const char *text = json_string_value(json_is_array(list) ? json_array_get(list, i) : list);
        if (text == NULL) {
            return error_set(error, "%s is not a list of strings", key);
        }
        g_ptr_array_add(texts, g_strdup(text));
    }
    return true;
}

static bool read_lifetime(PlanEntry *entry, const char *word, GError **error) {
    for (int i = 0; lifetime_words[i] != NULL; i++) {
        if (*word == '\0' || g_ascii_strcasecmp(word, lifetime_words[i]) == 0) {
            entry->lifetime = (Lifetime)MIN(i, (int)LIFETIME_TEMP);
            return true;
        }
    }
    return error_set(error, "the lifetime '%s' is not global, level or temp", word);
}

static bool read_entry(Plan *plan, const json_t *json, uint64_t cache_budget, GError **error) {
    const char *word = json_string_at(json, "strategy");
    if (*json_string_at(json, "name") == '\0') {
        return error_set(error, "it has no name");
    }
    PlanEntry *entry = plan_add(plan, json_string_at(json, "name"));
    if (g_ascii_strcasecmp(word, "malloc") == 0) {
        return true;
    }
    int strategy = strategy_find(word);
    if (strategy < 0) {
        return error_set(
            error, "the strategy '%s' is not roheap, pool, zone, strings, lru or malloc", word);
    }
    entry->on_malloc = false;
    entry->unit.strategy = (uint64_t)strategy;
    if (strategy == STRATEGY_LRU) {
        entry->unit.parameters[LRU_BUDGET] = cache_budget;
    }
    return read_lifetime(entry, json_string_at(json, "lifetime"), error) &&
           read_parameters(&entry->unit, json_object_get(json, "parameters"), error) &&
           read_texts(json, "except", entry->except, error);
}

static bool read_rules(Plan *plan, const json_t *json, GError **error) {
    g_autoptr(GPtrArray) lines = g_ptr_array_new_with_free_func(g_free);
    if (!read_texts(json, "rules", lines, error)) {
        return false;
    }
    if (lines->len == 0) {
        return true;
    }
    g_ptr_array_add(lines, g_strdup(""));
    g_ptr_array_add(lines, NULL);
    plan->rules_text = g_strjoinv("\n", (char **)lines->pdata);
    g_autoptr(Rules) rules = rules_parse(plan->rules_text, "rules", error);
    return rules != NULL;
}

static bool read_plan(Plan *plan, const json_t *json, uint64_t cache_budget, GError **error) {
    const json_t *subsystems = json_object_get(json, "subsystems");
    if (*plan->base == '\0' || !json_is_array(subsystems)) {
        return error_set(error, "a plan needs a base and an array of subsystems");
    }
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    int units = 0;
    for (size_t i = 0; i < json_array_size(subsystems); i++) {
        if (!read_entry(plan, json_array_get(subsystems, i), cache_budget, error)) {
            g_prefix_error(error, "subsystems[%zu]: ", i);
            return false;
        }
        const PlanEntry *entry = plan->entries->pdata[i];
        if (!g_hash_table_add(names, entry->name)) {
            return error_set(error, "subsystems[%zu]: '%s' is there twice", i, entry->name);
        }
        if ((units += !entry->on_malloc) > MAX_UNITS) {
            return error_set(error, "at most %d subsystems can have a strategy", MAX_UNITS);
        }
    }
    return read_rules(plan, json, error);
}

Plan *plan_from_json(const json_t *json, const char *path, uint64_t cache_budget, GError **error) {
    if (!json_file_check_format(json, PLAN_FORMAT, path, "plan", error)) {
        return NULL;
    }
    g_autoptr(Plan) plan = plan_new(json_string_at(json, "base"), NULL);
    g_autoptr(GError) fault = NULL;
    if (!read_plan(plan, json, cache_budget, &fault)) {
        error_set(error, "%s: %s", path, fault->message);
        return NULL;
    }
    return g_steal_pointer(&plan);
}
