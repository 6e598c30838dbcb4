#include "report/judge.h"

#include "measure/statistics.h"

#include <math.h>
#include <string.h>

static const double LEAST_SERVED_SHARE = 0.05;
static const double MEMORY_MARGIN = 0.05;
static const double MEMORY_MARGIN_BYTES = 256 << 10;

// A cache serves few requests but many bytes, and a pool the reverse.
bool judge_idle(const Entry *entry) {
    return entry_quantity(entry, "served_share") < LEAST_SERVED_SHARE &&
           !(entry_quantity(entry, "served_byte_share") >= LEAST_SERVED_SHARE);
}

bool judge_is_rival(const Matchup *matchup, const Entry *entry) {
    return entry->ok && !judge_idle(entry) && strcmp(entry->name, matchup->entries[0].name) != 0;
}

bool judge_faster(const Entry *entry, const Entry *other) {
    return entry_quantity(entry, "vs_baseline.high") < entry_quantity(other, "vs_baseline.low") &&
           entry_quantity(entry, "time_ns") < entry_quantity(other, "time_ns") * (1 - TIE_MARGIN);
}

// The footprint leaves out start-up memory, which an allocator may go on to use for blocks.
bool judge_smaller(const Entry *entry, const Entry *other) {
    double theirs = entry_quantity(other, "peak_footprint_bytes");
    double head_start =
        fmax(0, entry_quantity(entry, "start_up_bytes") - entry_quantity(other, "start_up_bytes"));
    return theirs - entry_quantity(entry, "peak_footprint_bytes") - head_start >
           fmax(theirs * MEMORY_MARGIN, MEMORY_MARGIN_BYTES);
}

static bool beats(const Entry *entry, const Entry *other) {
    bool as_fast =
        entry_quantity(entry, "time_ns") <= entry_quantity(other, "time_ns") * (1 + TIE_MARGIN);
    return (judge_faster(entry, other) && !judge_smaller(other, entry)) ||
           (judge_smaller(entry, other) && as_fast);
}

static bool is_contender(const Entry *entry) {
    return !judge_idle(entry) && entry_quantity(entry, "peak_footprint_bytes") >= 0;
}

bool judge_best_tradeoff(const Matchup *matchup, const Entry *entry) {
    for (size_t i = 0; i < matchup->count; i++) {
        if (is_contender(&matchup->entries[i]) && beats(&matchup->entries[i], entry)) {
            return false;
        }
    }
    return is_contender(entry);
}

char *judge_verdict_text(const Entry *entry) {
    if (!entry->ok || entry->is_baseline) {
        return g_strdup(entry->ok ? "baseline" : json_string_at(entry->row, "status"));
    }
    const char *verdict = entry_verdict(entry);
    double ratio = entry_quantity(entry, "vs_baseline.ratio");
    if (strcmp(verdict, "faster") == 0 || strcmp(verdict, "slower") == 0) {
        return g_strdup_printf("%.2f× %s", ratio < 1 ? 1 / ratio : ratio, verdict);
    }
    return g_strdup(*verdict != '\0' ? verdict : "not compared");
}
