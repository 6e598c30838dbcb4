#include "report/plan_answer.h"

#include "report/advice_text.h"
#include "report/answer.h"
#include "report/judge.h"
#include "report/provenance.h"
#include "support/text.h"

#include <math.h>

static bool share(const json_t *one, const json_t *other, const char *key) {
    return *json_string_at(one, key) != '\0' &&
           g_str_equal(json_string_at(one, key), json_string_at(other, key));
}

static bool covers(const Matchup *plan, const Matchup *matchup) {
    size_t index;
    const json_t *workload;
    json_array_foreach(json_object_get(plan->source->results, "workloads"), index, workload) {
        bool has_hash = *json_string_at(workload, "trace_hash") != '\0';
        if (share(workload, matchup->workload,
                  matchup->live ? "program" : (has_hash ? "trace_hash" : "name"))) {
            return true;
        }
    }
    return false;
}

const Matchup *plan_answering(const Findings *report, const Matchup *matchup) {
    for (guint i = 0; i < report->plans->len; i++) {
        if (covers(report->plans->pdata[i], matchup)) {
            return report->plans->pdata[i];
        }
    }
    return NULL;
}

const char *plan_hint(const Findings *report) {
    for (guint i = 0; i < report->matchups->len; i++) {
        if (plan_answering(report, report->matchups->pdata[i]) == NULL) {
            return "For a workload without a plan, this compares backends on the whole program. "
                   "“heapduel advise TRACE -o plan.json” gives the answer for each subsystem; add "
                   "that plan to the report's files to see it here.";
        }
    }
    return NULL;
}

static void add_live_run(PlanAnswer *answer, const Matchup *live, const char *base) {
    g_autoptr(Answer) found = answer_new(live);
    const char *file = live->source->label;
    const Entry *ran = NULL;
    for (const Entry *entry = live->entries; entry < live->entries + live->count; entry++) {
        ran = entry->ok && g_str_equal(entry->name, base) ? entry : ran;
    }
    if (found->choice == NULL || ran == NULL) {
        g_ptr_array_add(answer->sentences,
                        g_strdup_printf("The live run in %s does not test %s against another "
                                        "allocator.",
                                        file, base));
    } else if (g_str_equal(found->choice->name, base)) {
        g_ptr_array_add(answer->sentences,
                        g_strdup_printf("The live run in %s agrees. %s.", file, found->headline));
    } else if (!found->choice->is_baseline && g_str_equal(entry_verdict(ran), "faster") &&
               !judge_faster(found->choice, ran)) {
        g_autofree char *verdict = judge_verdict_text(ran);
        g_ptr_array_add(
            answer->sentences,
            g_strdup_printf("The live run in %s agrees: %s is %s, and too close to %s to rank.",
                            file, base, verdict, found->choice->name));
    } else {
        g_ptr_array_add(
            answer->doubts,
            g_strdup_printf("The live run in %s does not confirm %s. %s. For the allocator, go by "
                            "the live game: “heapduel advise --live” makes the plan over its "
                            "choice.",
                            file, base, found->headline));
    }
}

static char *headline_of(const Matchup *plan, bool doubted) {
    const json_t *subsystems = json_object_get(plan->source->document, "subsystems");
    size_t changed = 0;
    for (size_t i = 0; i < json_array_size(subsystems); i++) {
        changed += !plan_keeps_malloc(json_array_get(subsystems, i));
    }
    g_autofree char *strategies = changed > 0
                                      ? g_strdup_printf("a strategy for %zu of %zu subsystems",
                                                        changed, json_array_size(subsystems))
                                      : g_strdup("no strategy for any subsystem");
    const char *base = json_string_at(plan->source->document, "base");
    const char *current = json_string_at(plan->source->results, "current");
    if (plan->source->results == NULL) {
        return g_strdup_printf("Not measured: %s, with %s", base, strategies);
    }
    if (doubted) {
        return g_strdup_printf("Use %s; the live game does not confirm %s", strategies, base);
    }
    return g_str_equal(base, current)
               ? g_strdup_printf("Keep %s, and use %s", base, strategies)
               : g_strdup_printf("Swap %s for %s, and use %s", current, base, strategies);
}

static char *gain_of(const json_t *advice) {
    const json_t *gain = json_object_get(advice, "over_current");
    const char *verdict = json_string_at(json_object_get(gain, "time"), "verdict");
    double saved = amount_at(gain, "saved.ns");
    double bytes = amount_at(gain, "saved_bytes");
    if (!isfinite(saved) || !isfinite(bytes)) {
        return g_strdup("");
    }
    g_autofree char *stake = advice_stake_text(gain);
    g_autofree char *time = g_str_equal(verdict, "faster") || g_str_equal(verdict, "slower")
                                ? g_strdup_printf("%s %s (%s)", saved >= 0 ? "saves" : "costs",
                                                  text_duration(fabs(saved)).text, stake)
                                : g_strdup("makes no clear difference in time");
    return g_strdup_printf("In replay, against %s as it is, the plan %s and needs %s %s memory.",
                           json_string_at(advice, "current"), time, text_bytes(fabs(bytes)).text,
                           bytes >= 0 ? "less" : "more");
}

PlanAnswer *plan_answer_new(const Findings *report, const Matchup *plan) {
    const json_t *advice = plan->source->results;
    PlanAnswer *answer = g_new0(PlanAnswer, 1);
    answer->sentences = advice_summary(plan->source->document);
    answer->doubts = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < report->matchups->len; i++) {
        const Matchup *matchup = report->matchups->pdata[i];
        if (matchup->live && covers(plan, matchup)) {
            add_live_run(answer, matchup, json_string_at(plan->source->document, "base"));
        }
    }
    if (provenance_of(plan)->caveat != NULL) {
        g_ptr_array_add(answer->sentences, g_strdup(provenance_of(plan)->caveat));
    }
    answer->headline = headline_of(plan, answer->doubts->len > 0);
    answer->gain = gain_of(advice);
    answer->reading =
        plan->count == 0
            ? g_strdup("")
            : g_strdup_printf("Each row is that change alone, over the whole replay, against %s "
                              "with all other traffic running; a negative saving is a cost. Beside "
                              "“keep malloc”, the figures are those of the strategy that was tried "
                              "and not taken. The aim was “%s”.",
                              json_string_at(advice, "best_allocator"),
                              json_string_at(advice, "aim"));
    return answer;
}

void plan_answer_free(PlanAnswer *answer) {
    g_free(answer->headline);
    g_free(answer->gain);
    g_free(answer->reading);
    g_ptr_array_unref(answer->sentences);
    g_ptr_array_unref(answer->doubts);
    g_free(answer);
}
