#include "report/advice_text.h"

#include "report/terminal.h"
#include "support/json.h"
#include "support/text.h"

enum { NAMED_SITES = 3 };

char *advice_strategy_text(const json_t *entry) {
    const char *strategy = json_string_at(entry, "strategy");
    if (g_ascii_strcasecmp(strategy, "malloc") == 0) {
        return g_strdup("keep malloc");
    }
    GString *text = g_string_new(strategy);
    if (*json_string_at(entry, "lifetime") != '\0') {
        g_string_append_printf(text, " (%s)", json_string_at(entry, "lifetime"));
    }
    static const char *const phrases[][2] = {{"size_limit", "up to"},
                                             {"page_size", "pages of"},
                                             {"size", "block of"},
                                             {"budget", "budget"}};
    const json_t *parameters = json_object_get(entry, "parameters");
    for (size_t i = 0; i < G_N_ELEMENTS(phrases); i++) {
        if (json_number(parameters, phrases[i][0]) > 0) {
            g_string_append_printf(text, ", %s %s", phrases[i][1],
                                   text_bytes(json_number(parameters, phrases[i][0])).text);
        }
    }
    if (json_object_get(parameters, "reserve") != NULL) {
        g_string_append(text, ", reserved");
    }
    return g_string_free(text, FALSE);
}

static void add_modelled(GString *text, const json_t *gain) {
    double modelled = json_number(gain, "modelled_saved_ns");
    if (modelled > 0) {
        g_string_append_printf(text, " It also saves %s of loading, by the load model.",
                               text_duration(modelled).text);
    }
}

char *advice_why_text(const json_t *entry) {
    GString *text = g_string_new(json_string_at(entry, "why"));
    const json_t *except = json_object_get(entry, "except");
    for (size_t i = 0; i < MIN(json_array_size(except), NAMED_SITES); i++) {
        const char *site = json_string_value(json_array_get(except, i));
        if (i == 0) {
            g_string_append_printf(text,
                                   " %s, so leave on malloc:", json_string_at(entry, "why_except"));
        }
        g_string_append_printf(text, "%s %s", i > 0 ? ";" : "", site != NULL ? site : "?");
    }
    if (json_array_size(except) > NAMED_SITES) {
        g_string_append_printf(text, "; and %zu more in the plan.",
                               json_array_size(except) - NAMED_SITES);
    }
    add_modelled(text, json_object_get(entry, "gain"));
    return g_string_free(text, FALSE);
}

static char *saving_text(const json_t *saving, const char *each) {
    GString *text = g_string_new(text_duration(json_number(saving, "ns")).text);
    if (*each != '\0' && !g_str_equal(each, "run")) {
        g_string_append_printf(text, " a %s", each);
    }
    if (json_is_number(json_object_get(saving, "low_ns"))) {
        g_string_append_printf(text, " (%s to %s)",
                               text_duration(json_number(saving, "low_ns")).text,
                               text_duration(json_number(saving, "high_ns")).text);
    }
    return g_string_free(text, FALSE);
}

char *advice_time_text(const json_t *gain) {
    return gain == NULL
               ? g_strdup("-")
               : saving_text(json_object_get(gain, "saved_each"), json_string_at(gain, "each"));
}

char *advice_memory_text(const json_t *gain) {
    return g_strdup(gain == NULL ? "-" : text_bytes(json_number(gain, "saved_bytes")).text);
}

char *advice_stake_text(const json_t *gain) {
    bool has_clock = json_is_number(json_object_get(gain, "share_of_run"));
    return gain == NULL ? g_strdup("-")
                        : g_strdup_printf(
                              "%s of %s",
                              text_percent(json_number(gain, has_clock ? "share_of_run"
                                                                       : "share_of_allocator_time"))
                                  .text,
                              has_clock ? "the run" : "allocator time");
}

static char *gain_sentence(const char *subject, const json_t *gain) {
    g_autofree char *verdict = terminal_verdict(json_object_get(gain, "time"));
    g_autofree char *time = saving_text(json_object_get(gain, "saved"), "");
    g_autofree char *stake = advice_stake_text(gain);
    double bytes = json_number(gain, "saved_bytes");
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s: %s in replay; time saved %s, %s; %s %s memory.", subject, verdict,
                    time, stake, text_bytes(ABS(bytes)).text, bytes >= 0 ? "less" : "more");
    add_modelled(text, gain);
    if (json_number(gain, "baseline_worst_frame_ns") > 0) {
        g_string_append_printf(text, " The worst frame goes from %s to %s.",
                               text_duration(json_number(gain, "baseline_worst_frame_ns")).text,
                               text_duration(json_number(gain, "worst_frame_ns")).text);
    }
    return g_string_free(text, FALSE);
}

static char *zone_sentence(const json_t *zone) {
    ShortText smallest = text_bytes(json_number(zone, "smallest_bytes"));
    ShortText exact = text_count(json_count(zone, "smallest_bytes"));
    if (json_object_get(zone, "fits") == NULL) {
        return g_strdup_printf("The smallest zone block that fits is %s bytes.", exact.text);
    }
    g_autofree char *failure =
        g_strdup_printf("No: it first fails in level %s, frame %s, at event %s",
                        text_count(json_count(zone, "failing_level")).text,
                        text_count(json_count(zone, "failing_frame")).text,
                        text_count(json_count(zone, "failing_event")).text);
    return g_strdup_printf(
        "Does it fit in %s? %s. It needs a zone block of %s (%s bytes), and up to %s is "
        "live or cached outside the zone, before its allocator's overhead.",
        text_bytes(json_number(zone, "budget_bytes")).text,
        json_is_true(json_object_get(zone, "fits")) ? "Yes" : failure, smallest.text, exact.text,
        text_bytes(json_number(zone, "outside_bytes")).text);
}

static bool changes_anything(const json_t *plan) {
    size_t index;
    const json_t *entry;
    json_array_foreach(json_object_get(plan, "subsystems"), index, entry) {
        if (!g_str_equal(json_string_at(entry, "strategy"), "malloc")) {
            return true;
        }
    }
    return false;
}

static void add_caveats(GPtrArray *sentences, const json_t *advice, const char *base) {
    const char *current = json_string_at(advice, "current");
    const json_t *workloads = json_object_get(advice, "workloads");
    const json_t *measured = json_array_get(workloads, json_array_size(workloads) - 1);
    if (json_is_true(json_object_get(measured, "strings_inferred"))) {
        g_ptr_array_add(sentences, g_strdup(INFERRED_STRINGS_CAVEAT));
    }
    if (json_is_false(json_object_get(measured, "complete"))) {
        g_ptr_array_add(
            sentences,
            g_strdup("The recording is incomplete, so later blocks may behave otherwise."));
    }
    if (json_is_true(json_object_get(advice, "base_from_try"))) {
        g_ptr_array_add(
            sentences,
            g_strdup_printf("The base, %s, is the one that did best in the live game.", base));
        return;
    }
    g_autofree char *pair = g_strjoin(",", current, base, NULL);
    g_autofree char *quoted =
        strpbrk(pair, " []'\"$;&|<>()`\\*?") != NULL ? g_shell_quote(pair) : g_strdup(pair);
    bool same = g_str_equal(current, base);
    g_ptr_array_add(
        sentences,
        g_strdup_printf("The live game can rank allocators otherwise than replay. Confirm with: "
                        "heapduel try %s%s%s-o live.json -- GAME ARGS...",
                        same ? "" : "--backends ", same ? "" : quoted, same ? "" : " "));
}

GPtrArray *advice_summary(const json_t *plan) {
    GPtrArray *sentences = g_ptr_array_new_with_free_func(g_free);
    const json_t *advice = json_object_get(plan, "advice");
    const char *current = json_string_at(advice, "current");
    const char *best = json_string_at(advice, "best_allocator");
    const char *base = json_string_at(plan, "base");
    if (advice == NULL) {
        g_ptr_array_add(sentences,
                        g_strdup_printf("This plan, over %s, carries no measurements.", base));
        return sentences;
    }
    g_autofree char *swap =
        g_strdup_printf("Swapping %s for %s alone, with no change of code", current, best);
    g_autofree char *over_best = g_strdup_printf("This plan over %s, against %s alone", base, best);
    g_autofree char *over_current = g_strdup_printf("This plan against %s as it is", current);
    bool swaps = !g_str_equal(current, best);
    g_ptr_array_add(
        sentences,
        swaps ? gain_sentence(swap, json_object_get(advice, "swap"))
              : g_strdup_printf("Of the system allocators tried, none does clearly better than %s.",
                                current));
    if (!changes_anything(plan)) {
        g_ptr_array_add(sentences,
                        g_strdup("No subsystem gains enough from a strategy: keep malloc."));
    } else {
        g_ptr_array_add(sentences, gain_sentence(over_best, json_object_get(advice, "over_best")));
        if (swaps) {
            g_ptr_array_add(sentences,
                            gain_sentence(over_current, json_object_get(advice, "over_current")));
        }
    }
    if (json_object_get(advice, "zone") != NULL) {
        g_ptr_array_add(sentences, zone_sentence(json_object_get(advice, "zone")));
    }
    add_caveats(sentences, advice, base);
    return sentences;
}
