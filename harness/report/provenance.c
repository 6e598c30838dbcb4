#include "report/provenance.h"

#include <string.h>

const Provenance *provenance_of(const Matchup *matchup) {
    static const Provenance known[] = {
        {"live", "live run", "game", NULL},
        {"recording", "replay of a recording", "recorded program", NULL},
        {"model", "replay of a model", "model",
         "This workload is a model, not a real game: it shows how the backends behave, not what "
         "a game would gain."},
        {"table", "replay of a table load", "load",
         "This workload was built from data tables, not recorded from a game."},
        {"imported", "replay of an imported trace", "traced program", NULL},
        {"", "replay", "program", NULL},
    };
    static const Provenance unmeasured = {"", "plan without measurements", "program", NULL};
    if (matchup->source->results == NULL) {
        return &unmeasured;
    }
    const char *kind = matchup->live ? "live" : json_string_at(matchup->workload, "kind");
    const Provenance *provenance = known;
    while (*provenance->kind != '\0' && strcmp(provenance->kind, kind) != 0) {
        provenance++;
    }
    return provenance;
}

const char *provenance_scope(const Findings *report) {
    bool replayed = report->plans->len > 0;
    for (guint i = 0; i < report->matchups->len; i++) {
        replayed |= !((const Matchup *)report->matchups->pdata[i])->live;
    }
    if (replayed) {
        return "A replay repeats a program's allocations without the program. It ranks the "
               "allocators' own work; the live game may rank them differently, because where "
               "blocks lie also changes its cache misses. Confirm a change in the game itself.";
    }
    return "These are times of the whole game, run with each allocator in turn.";
}
