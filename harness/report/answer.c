#include "report/answer.h"

#include "report/judge.h"
#include "support/text.h"

#include <math.h>
#include <string.h>

// A gain under this share of the run time is no reason to change.
static const double LEAST_STAKE = 0.01;
// A footprint this many times the baseline's goes into the headline.
static const double STEEP_FOOTPRINT = 1.5;

const Provenance *answer_provenance(const Matchup *matchup) {
    static const Provenance known[] = {
        {"live", "live run", "game", NULL},
        {"recording", "replay of a recording", "recorded program", NULL},
        {"model", "replay of a model", "model",
         "This workload is a model, not a real game: it shows how the backends behave, not what "
         "a game would gain."},
        {"table", "replay of a table load", "load",
         "This workload was built from data tables, not recorded from a game."},
        {"imported", "replay of an imported trace", "traced program", NULL},
        {NULL, "replay", "program", NULL},
    };
    const char *kind = matchup->live ? "live" : json_string_at(matchup->workload, "kind");
    const Provenance *provenance = known;
    while (provenance->kind != NULL && strcmp(provenance->kind, kind) != 0) {
        provenance++;
    }
    return provenance;
}

const char *answer_scope(const Findings *report) {
    for (guint i = 0; i < report->matchups->len; i++) {
        if (!((const Matchup *)report->matchups->pdata[i])->live) {
            return "A replay repeats a program's allocations without the program. It ranks the "
                   "allocators' own work; the live game may rank them differently, because where "
                   "blocks lie also changes its cache misses. Confirm a change in the game itself.";
        }
    }
    return "These are times of the whole game, run with each allocator in turn.";
}

static void say(Answer *answer, const char *format, ...) G_GNUC_PRINTF(2, 3);
static void say(Answer *answer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_ptr_array_add(answer->sentences, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

static double time_of(const Entry *entry) {
    return entry_quantity(entry, "time_ns");
}

static double footprint_of(const Entry *entry) {
    return entry_quantity(entry, "peak_footprint_bytes");
}

static bool has_verdict(const Entry *entry, const char *verdict) {
    return strcmp(entry_verdict(entry), verdict) == 0;
}

static bool is_steep(const Entry *entry, const Entry *baseline) {
    return judge_smaller(baseline, entry) &&
           footprint_of(entry) >= footprint_of(baseline) * STEEP_FOOTPRINT;
}

static bool gains_time(const Matchup *matchup, const Entry *entry) {
    return judge_is_rival(matchup, entry) && has_verdict(entry, "faster") && time_of(entry) > 0;
}

static bool gains_time_cheaply(const Matchup *matchup, const Entry *entry) {
    return gains_time(matchup, entry) && !is_steep(entry, matchup->entries);
}

static bool gains_memory(const Matchup *matchup, const Entry *entry) {
    return judge_is_rival(matchup, entry) && judge_smaller(entry, matchup->entries);
}

static bool is_undecided(const Matchup *matchup, const Entry *entry) {
    return judge_is_rival(matchup, entry) && !has_verdict(entry, "slower") &&
           !has_verdict(entry, "tie") && !gains_time(matchup, entry);
}

static bool is_tied(const Matchup *matchup, const Entry *entry) {
    return judge_is_rival(matchup, entry) && has_verdict(entry, "tie");
}

static bool is_idle(const Matchup *matchup, const Entry *entry) {
    return entry != matchup->entries && judge_idle(entry);
}

static bool is_out(const Matchup *matchup, const Entry *entry) {
    return entry != matchup->entries && !entry->ok;
}

typedef bool (*Filter)(const Matchup *matchup, const Entry *entry);

static const Entry *least(const Matchup *matchup, Filter filter, double (*of)(const Entry *)) {
    const Entry *best = NULL;
    for (const Entry *entry = matchup->entries; entry < matchup->entries + matchup->count;
         entry++) {
        if (filter(matchup, entry) && (best == NULL || of(entry) < of(best))) {
            best = entry;
        }
    }
    return best;
}

static void add_name(GString *names, const Entry *entry) {
    g_string_append_printf(names, "%s%s", names->len > 0 ? ", " : "", entry->name);
    if (!entry->ok) {
        g_string_append_printf(names, " (%s)", json_string_at(entry->row, "status"));
    }
}

static void say_list(Answer *answer, const Matchup *matchup, Filter filter, const char *opening) {
    g_autoptr(GString) names = g_string_new(NULL);
    for (size_t i = 0; i < matchup->count; i++) {
        if (filter(matchup, &matchup->entries[i])) {
            add_name(names, &matchup->entries[i]);
        }
    }
    if (names->len > 0) {
        say(answer, "%s: %s.", opening, names->str);
    }
}

// NaN where the run time is unknown, or shorter than the saving and so no yardstick for it.
static double stake(const Matchup *matchup, double saved_ns) {
    double run_time =
        matchup->live ? time_of(matchup->entries) : quantity_at(matchup->workload, "run_time_ns");
    return saved_ns < run_time ? saved_ns / run_time : NAN;
}

static double saving(const Matchup *matchup, const Entry *entry) {
    return time_of(matchup->entries) - time_of(entry);
}

static void say_gain(Answer *answer, const Matchup *matchup, const Entry *entry) {
    g_autofree char *verdict = judge_verdict_text(entry);
    double low = entry_quantity(entry, "vs_baseline.low");
    double high = entry_quantity(entry, "vs_baseline.high");
    g_autofree char *range = low > 1e-9 && high >= low
                                 ? g_strdup_printf(" (between %.2f× and %.2f×)", 1 / high, 1 / low)
                                 : g_strdup("");
    say(answer, "%s %s %s than %s%s.", entry->name, matchup->live ? "runs" : "replays", verdict,
        matchup->entries[0].name, range);
    double saved = saving(matchup, entry);
    const char *whose = answer_provenance(matchup)->whose;
    if (stake(matchup, saved) > 0) {
        say(answer, "That saves %s, which is %s of the %s's run time.", text_duration(saved).text,
            text_percent(stake(matchup, saved)).text, whose);
    } else if (saved > 0) {
        say(answer, "That saves %s; its share of the %s's run time is not known.",
            text_duration(saved).text, whose);
    }
    if (footprint_of(entry) >= 0 && footprint_of(matchup->entries) >= 0) {
        say(answer, "Its peak footprint is %s, against %s.", text_bytes(footprint_of(entry)).text,
            text_bytes(footprint_of(matchup->entries)).text);
    }
}

static void say_runners_up(Answer *answer, const Matchup *matchup, const Entry *fastest) {
    g_autoptr(GString) names = g_string_new(NULL);
    for (const Entry *entry = matchup->entries; entry < matchup->entries + matchup->count;
         entry++) {
        if (gains_time(matchup, entry) && strcmp(entry->name, fastest->name) != 0 &&
            !judge_faster(fastest, entry)) {
            add_name(names, entry);
        }
    }
    if (names->len > 0) {
        say(answer, "Too close to it to rank: %s.", names->str);
    }
    const Entry *frugal = least(matchup, gains_time_cheaply, time_of);
    if (frugal != NULL && is_steep(fastest, matchup->entries)) {
        g_autofree char *verdict = judge_verdict_text(frugal);
        say(answer, "With less memory, %s is %s than %s.", frugal->name, verdict,
            matchup->entries[0].name);
    }
}

static void say_no_gain(Answer *answer, const Matchup *matchup) {
    const Entry *baseline = matchup->entries;
    say(answer, "No backend that did the work is significantly faster than %s.", baseline->name);
    double most = stake(matchup, quantity_at(matchup->workload, "most_saved_ns"));
    if (most >= 0) {
        say(answer, "An allocator that took no time at all would save %s of the %s's run time.",
            text_percent(most).text, answer_provenance(matchup)->whose);
    }
    say_list(answer, matchup, is_tied, "No difference in time");
    say_list(answer, matchup, is_undecided, "Undecided, for want of more repetitions");
}

static void say_memory(Answer *answer, const Matchup *matchup, const Entry *smallest) {
    g_autofree char *verdict = judge_verdict_text(smallest);
    double saved = footprint_of(matchup->entries) - footprint_of(smallest);
    say(answer, "%s needs the least memory: %s (%s) less than %s at the peak (time: %s).",
        smallest->name, text_bytes(saved).text,
        text_percent(saved / footprint_of(matchup->entries)).text, matchup->entries[0].name,
        verdict);
}

static void choose(Answer *answer, const Matchup *matchup, const Entry *fastest,
                   const Entry *smallest) {
    const Entry *baseline = matchup->entries;
    const char *where = matchup->live ? "the live game" : "replay";
    if (fastest != NULL && !(stake(matchup, saving(matchup, fastest)) < LEAST_STAKE)) {
        g_autofree char *verdict = judge_verdict_text(fastest);
        answer->choice = fastest;
        answer->headline =
            g_strdup_printf("%s is %s in %s%s", fastest->name, verdict, where,
                            is_steep(fastest, baseline) ? ", but needs far more memory" : "");
    } else if (smallest != NULL) {
        answer->choice = smallest;
        answer->headline =
            g_strdup_printf("%s needs %s less memory in %s%s", smallest->name,
                            text_percent(1 - footprint_of(smallest) / footprint_of(baseline)).text,
                            where, has_verdict(smallest, "slower") ? ", but is slower" : "");
    } else {
        bool undecided = least(matchup, is_undecided, time_of) != NULL;
        answer->choice = baseline;
        answer->headline = g_strdup_printf("Keep %s: %s", baseline->name,
                                           fastest != NULL ? "too little time is at stake"
                                           : undecided     ? "no clear difference was found"
                                                           : "nothing measured is better");
    }
}

static void compare(Answer *answer, const Matchup *matchup) {
    const Entry *fastest = least(matchup, gains_time, time_of);
    const Entry *smallest = least(matchup, gains_memory, footprint_of);
    choose(answer, matchup, fastest, smallest);
    if (fastest != NULL) {
        say_gain(answer, matchup, fastest);
        say_runners_up(answer, matchup, fastest);
    } else {
        say_no_gain(answer, matchup);
    }
    if (smallest != NULL && smallest != fastest) {
        say_memory(answer, matchup, smallest);
    }
}

Answer *answer_new(const Matchup *matchup) {
    Answer *answer = g_new0(Answer, 1);
    answer->sentences = g_ptr_array_new_with_free_func(g_free);
    const Entry *baseline = matchup->entries;
    if (!baseline->ok) {
        answer->headline =
            g_strdup_printf("No comparison: the baseline, %s, has no result", baseline->name);
        say(answer, "Its status is '%s'. Measure again with another backend listed first.",
            json_string_at(baseline->row, "status"));
    } else if (least(matchup, judge_is_rival, time_of) == NULL) {
        answer->headline = g_strdup_printf("Nothing to compare %s with", baseline->name);
        say(answer, "No other backend did this workload's work.");
    } else {
        compare(answer, matchup);
    }
    say_list(answer, matchup, is_idle, "Served next to nothing, so not ranked");
    say_list(answer, matchup, is_out, "No result");
    if (json_is_false(json_object_get(matchup->workload, "complete"))) {
        say(answer, "The trace is incomplete, so part of the run is not measured.");
    }
    if (answer_provenance(matchup)->caveat != NULL) {
        say(answer, "%s", answer_provenance(matchup)->caveat);
    }
    return answer;
}

void answer_free(Answer *answer) {
    g_ptr_array_unref(answer->sentences);
    g_free(answer->headline);
    g_free(answer);
}
