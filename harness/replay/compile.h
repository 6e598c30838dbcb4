// Turns a workload and a routing into an op list.
#pragma once

#include "replay/layout.h"
#include "replay/ledger.h"
#include "replay/ops.h"

typedef struct {
    // For the memory and verifying passes: every block is shown to the inspector, which touches it,
    // and threads keep the trace's exact order. Otherwise blocks are touched as the game did.
    bool inspected;
    uint64_t memory_cap;
    uint64_t early_events; // the time after these is also given apart
    const Layout *layout;  // whose drops the inspector is shown, or NULL
} CompileOptions;

typedef struct {
    int descriptor;
    ListShape shape;
    LedgerTotals totals;
    char *unfit; // why no replay can stay under the memory cap, or NULL; such a list cannot be run
} OpList;

OpList *compile(Workload *workload, const Routing *routing, CompileOptions options, GError **error);
void op_list_free(OpList *list);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(OpList, op_list_free)
