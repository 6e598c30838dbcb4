#include "report/tables.h"

#include "report/judge.h"
#include "support/text.h"

#include <math.h>

static const Column backend_columns[] = {
    {"Time", "time_ns", UNIT_NANOSECONDS, "The median of the repetitions"},
    {"Loop", "floor_ns", UNIT_NANOSECONDS, "The replay's own part of the time"},
    {"Ratio", "vs_baseline.ratio", UNIT_RATIO, "Time over the baseline's; lower is faster"},
    {"Interval", "vs_baseline.low", UNIT_INTERVAL, "The confidence interval of the ratio"},
    {NULL, "vs_baseline.high", UNIT_RATIO, NULL},
    {"Verdict", "vs_baseline.ratio", UNIT_VERDICT, "Time against the baseline's"},
    {"CPU time", "cpu_ns", UNIT_NANOSECONDS, "User and system time of all the game's processes"},
    {"CPU ratio", "cpu_vs_baseline.ratio", UNIT_RATIO, "CPU time over the baseline's"},
    {"Peak RSS", "peak_rss_bytes", UNIT_BYTES, "The most resident memory of the game's process"},
    {"Peak footprint", "peak_footprint_bytes", UNIT_BYTES, "The most resident memory"},
    {"Peak frag.", "fragmentation", UNIT_RATIO, "Peak footprint over peak live bytes"},
    {"End frag.", "end_fragmentation", UNIT_RATIO, "Footprint over live bytes at the end"},
    {"Served", "served_share", UNIT_SHARE, "Requests that did not go to the base allocator"},
    {NULL, "repetitions", UNIT_COUNT, NULL},
    {NULL, "served_byte_share", UNIT_SHARE, NULL},
    {NULL, "peak_live_bytes", UNIT_BYTES, NULL},
    {NULL, "end_live_bytes", UNIT_BYTES, NULL},
    {NULL, "end_footprint_bytes", UNIT_BYTES, NULL},
    {0},
};

static const Column memory_columns[] = {
    {NULL, "at_peak.live_bytes", UNIT_BYTES, NULL},
    {NULL, "at_peak.rounding_bytes", UNIT_BYTES, NULL},
    {NULL, "at_peak.held_bytes", UNIT_BYTES, NULL},
    {"Live at end", "at_end.live_bytes", UNIT_BYTES, "Live bytes after the last event"},
    {"Rounding at end", "at_end.rounding_bytes", UNIT_BYTES, "Waste inside blocks"},
    {"Held at end", "at_end.held_bytes", UNIT_BYTES, "Waste between blocks"},
    {"Start-up", "start_up_bytes", UNIT_BYTES,
     "Resident before the first event; not in the footprint"},
    {"Page faults", "page_faults", UNIT_COUNT, "In one repetition"},
    {"Escapes", "escapes", UNIT_COUNT, "Blocks that outlived their mark and pinned a region"},
    {0},
};

static const Column frame_columns[] = {
    {"Median", "frames.median_ns", UNIT_NANOSECONDS, "Half of the frames took longer"},
    {"99th percentile", "frames.p99_ns", UNIT_NANOSECONDS, "One frame in 100 took longer"},
    {"Worst", "frames.worst_ns", UNIT_NANOSECONDS, "The longest frame"},
    {"Worst frame", "frames.worst", UNIT_COUNT, "Its number"},
    {"Frames", "frames.count", UNIT_COUNT, "How many were timed"},
    {0},
};

static const Column level_columns[] = {
    {"Median", "level_loads.median_ns", UNIT_NANOSECONDS, "Half of the loads took longer"},
    {"Worst", "level_loads.worst_ns", UNIT_NANOSECONDS, "The longest load"},
    {"Worst load", "level_loads.worst", UNIT_COUNT, "Its number"},
    {"Loads", "level_loads.count", UNIT_COUNT, "How many were timed"},
    {0},
};

static const Column held_columns[] = {
    {NULL, "after_level.level", UNIT_COUNT, NULL},
    {"Live", "after_level.live_bytes", UNIT_BYTES, "After the last level that was dropped"},
    {"Held", "after_level.held_bytes", UNIT_BYTES, "The footprint beyond the live bytes then"},
    {"Pinned", "after_level.pinned_bytes", UNIT_BYTES,
     "Pages with only blocks that outlived their level, those blocks included"},
    {"Median held", "after_level.median_held_bytes", UNIT_BYTES, "Over all dropped levels"},
    {"Most held", "after_level.worst_held_bytes", UNIT_BYTES, "Over all dropped levels"},
    {"Levels", "after_level.count", UNIT_COUNT, "How many were dropped"},
    {0},
};

static const Column spread_columns[] = {
    {"Pages", "spread.pages", UNIT_COUNT, "That each subsystem's blocks lie on, added up"},
    {"Least pages", "spread.least_pages", UNIT_COUNT, "If each subsystem were packed"},
    {"Cache lines", "spread.lines", UNIT_COUNT, "That each subsystem's blocks lie on, added up"},
    {"Least lines", "spread.least_lines", UNIT_COUNT, "If each subsystem were packed"},
    {"Nothing live", "heap_map.empty_bytes", UNIT_BYTES, "Resident pages without a live block"},
    {0},
};

static const Column cache_columns[] = {
    {"Hits", "hits", UNIT_COUNT, "Requests for a resource that was in the cache"},
    {"Misses", "misses", UNIT_COUNT, "Requests that had to load it"},
    {"Loaded", "missed_bytes", UNIT_BYTES, "The bytes of those loads"},
    {0},
};

const Table tables[] = {
    {"backends", "Time and memory", NULL, backend_columns},
    {"memory", "Memory in detail", "at_peak.live_bytes", memory_columns},
    {"frames", "Allocator time a frame", "frames.median_ns", frame_columns},
    {"level-loads", "Allocator time a level load", "level_loads.median_ns", level_columns},
    {"after-level", "Memory held after a level", "after_level.held_bytes", held_columns},
    {"spread", "Pages and cache lines at the peak", "spread.pages", spread_columns},
    {"cache", "The resource cache", "misses", cache_columns},
    {0},
};

bool table_lists(const Table *table, const Entry *entry) {
    return table->needs == NULL || entry_quantity(entry, table->needs) >= 0;
}

bool table_applies(const Table *table, const Matchup *matchup) {
    for (size_t i = 0; i < matchup->count; i++) {
        if (table_lists(table, &matchup->entries[i])) {
            return true;
        }
    }
    return false;
}

bool column_shows(const Column *column, const Matchup *matchup) {
    bool holds_excuses = column == backend_columns;
    return column->title != NULL &&
           (holds_excuses || table_applies(&(Table){.needs = column->path}, matchup));
}

char *unit_text(Unit unit, double value) {
    if (!(value < 1e18)) {
        return g_strdup("–");
    }
    switch (unit) {
    case UNIT_SHARE:
        return g_strdup(text_percent(value).text);
    case UNIT_BYTES:
        return g_strdup(text_bytes(value).text);
    case UNIT_NANOSECONDS:
        return g_strdup(text_duration(value).text);
    default:
        return unit == UNIT_COUNT || value >= 100
                   ? g_strdup(text_count((uint64_t)round(value)).text)
                   : g_strdup_printf("%.2f", value);
    }
}

char *column_text(const Column *column, const Entry *entry) {
    double value = entry_quantity(entry, column->path);
    if (column->unit == UNIT_VERDICT) {
        return judge_verdict_text(entry);
    }
    if (column->unit == UNIT_INTERVAL) {
        double high = entry_quantity(entry, "vs_baseline.high");
        bool known = !entry->is_baseline && value <= high && high < 1e6;
        return known ? g_strdup_printf("%.2f–%.2f", value, high) : unit_text(UNIT_RATIO, NAN);
    }
    return unit_text(column->unit, value);
}

char *table_excuse(const Entry *entry) {
    const char *reason = json_string_at(entry->row, "reason");
    return g_strconcat(json_string_at(entry->row, "status"), *reason ? ": " : "", reason, NULL);
}
