#include "report/answer.h"

#include "report/judge.h"
#include "report/provenance.h"
#include "report/terminal.h"
#include "support/text.h"

#include <math.h>
#include <string.h>

// A gain under this share of the run time is no reason to change.
static const double LEAST_STAKE = 0.01;
// A footprint this many times the baseline's goes into the headline.
static const double STEEP_FOOTPRINT = 1.5;

static void say(GString *text, const char *format, ...) G_GNUC_PRINTF(2, 3);
static void say(GString *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_string_append(text, text->len > 0 ? " " : "");
    g_string_append_vprintf(text, format, arguments);
    va_end(arguments);
}

static double time_of(const Entry *entry) {
    return entry_quantity(entry, "time_ns");
}

static double footprint_of(const Entry *entry) {
    return fmax(entry_quantity(entry, "peak_footprint_bytes"),
                entry_quantity(entry, "peak_rss_bytes"));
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

static bool gains_time_as_drop_in(const Matchup *matchup, const Entry *entry) {
    return gains_time(matchup, entry) &&
           json_is_true(json_object_get(entry->row, "system_allocator"));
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

static void say_list(GString *text, const Matchup *matchup, Filter filter, const char *opening) {
    g_autoptr(GString) names = g_string_new(NULL);
    for (size_t i = 0; i < matchup->count; i++) {
        if (filter(matchup, &matchup->entries[i])) {
            add_name(names, &matchup->entries[i]);
        }
    }
    if (names->len > 0) {
        say(text, "%s: %s.", opening, names->str);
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
    say(answer->reasons, "%s %s %s than %s%s.", entry->name, matchup->live ? "runs" : "replays",
        verdict, matchup->entries[0].name, range);
    double saved = saving(matchup, entry);
    const char *whose = provenance_of(matchup)->whose;
    if (stake(matchup, saved) > 0) {
        say(answer->reasons, "That saves %s, which is %s of the %s's run time.",
            text_duration(saved).text, text_percent(stake(matchup, saved)).text, whose);
    } else if (saved > 0) {
        say(answer->reasons, "That saves %s; its share of the %s's run time is not known.",
            text_duration(saved).text, whose);
    }
    if (footprint_of(entry) >= 0 && footprint_of(matchup->entries) >= 0) {
        say(answer->reasons, "Its peak footprint is %s, against %s.",
            text_bytes(footprint_of(entry)).text, text_bytes(footprint_of(matchup->entries)).text);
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
        say(answer->reasons, "Too close to it to rank: %s.", names->str);
    }
    const Entry *frugal = least(matchup, gains_time_cheaply, time_of);
    if (frugal != NULL && is_steep(fastest, matchup->entries)) {
        g_autofree char *verdict = judge_verdict_text(frugal);
        say(answer->reasons, "With less memory, %s is %s than %s.", frugal->name, verdict,
            matchup->entries[0].name);
    }
}

static void say_no_gain(Answer *answer, const Matchup *matchup) {
    const Entry *baseline = matchup->entries;
    say(answer->reasons, "No ranked backend is significantly faster than %s.", baseline->name);
    double most = stake(matchup, quantity_at(matchup->workload, "most_saved_ns"));
    if (most >= 0) {
        say(answer->reasons,
            "An allocator that took no time at all would save %s of the %s's run time.",
            text_percent(most).text, provenance_of(matchup)->whose);
    }
    say_list(answer->reasons, matchup, is_tied, "No difference in time");
    say_list(answer->reasons, matchup, is_undecided, "More repetitions might decide");
}

static void say_memory(Answer *answer, const Matchup *matchup, const Entry *smallest) {
    g_autofree char *verdict = judge_verdict_text(smallest);
    double saved = footprint_of(matchup->entries) - footprint_of(smallest);
    say(answer->reasons, "%s needs the least memory: %s (%s) less than %s at the peak (time: %s).",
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
        answer->headline =
            g_strdup_printf("Keep %s: %s", baseline->name,
                            fastest != NULL ? "too little time is at stake"
                            : undecided     ? "no clear difference was found"
                            : least(matchup, is_tied, time_of) != NULL ? "no difference"
                                                                       : "the others are slower");
    }
}

// A system allocator needs no change of code, so a strategy must clearly beat it.
static const Entry *find_fastest(const Matchup *matchup) {
    const Entry *fastest = least(matchup, gains_time, time_of);
    const Entry *drop_in = least(matchup, gains_time_as_drop_in, time_of);
    return drop_in != NULL && !judge_faster(fastest, drop_in) ? drop_in : fastest;
}

static void compare(Answer *answer, const Matchup *matchup) {
    const Entry *fastest = find_fastest(matchup);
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
    answer->reasons = g_string_new(NULL);
    answer->notes = g_string_new(NULL);
    const Entry *baseline = matchup->entries;
    if (!baseline->ok) {
        answer->headline =
            g_strdup_printf("No comparison: the baseline, %s, has no result", baseline->name);
        say(answer->reasons, "Its status is '%s'. Measure again with another backend listed first.",
            json_string_at(baseline->row, "status"));
    } else if (least(matchup, judge_is_rival, time_of) == NULL) {
        answer->headline = g_strdup_printf("Nothing to compare %s with", baseline->name);
        say(answer->reasons, "No other backend served this workload.");
    } else {
        compare(answer, matchup);
    }
    say_list(answer->notes, matchup, is_idle, "Served next to nothing, so not ranked");
    say_list(answer->notes, matchup, is_out, "No result");
    if (json_is_true(json_object_get(matchup->workload, "strings_inferred"))) {
        say(answer->reasons, "%s", INFERRED_STRINGS_CAVEAT);
    }
    if (json_is_false(json_object_get(matchup->workload, "complete"))) {
        say(answer->reasons, "The trace is incomplete, so part of the run is not measured.");
    }
    if (provenance_of(matchup)->caveat != NULL) {
        say(answer->notes, "%s", provenance_of(matchup)->caveat);
    }
    return answer;
}

void answer_free(Answer *answer) {
    g_string_free(answer->reasons, TRUE);
    g_string_free(answer->notes, TRUE);
    g_free(answer->headline);
    g_free(answer);
}
