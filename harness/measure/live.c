#include "measure/live.h"

#include "measure/contender.h"
#include "measure/live_run.h"
#include "measure/results.h"
#include "replay/launch.h"
#include "support/error.h"
#include "support/install.h"
#include "support/interrupt.h"
#include "support/json.h"
#include "support/progress.h"
#include "support/text.h"

#include <sys/prctl.h>

enum { CPU, PEAK_RSS, PAGE_FAULTS, MEASURES };

typedef struct {
    Contender *contender;
    Report probe; // its outcome is the row's
    char *reason;
    Entrant entrant;
    GArray *measures[MEASURES]; // double, one a run
} LiveRow;

typedef struct {
    LiveGame game;
    LiveRow *rows;
    size_t count;
    Receipt warm_up;
} LiveDuel;

static bool run_once(const LiveDuel *duel, LiveRow *row, Receipt *receipt) {
    const Base *base = &row->contender->base;
    const char *library = base->descriptor >= 0 ? base->library : row->probe.library_path;
    g_autoptr(GError) error = NULL;
    if (!live_run(&duel->game, base, library, receipt, &error) && !interrupted()) {
        row->probe.outcome = OUTCOME_FAILED;
        row->reason = g_strdup(error->message);
    }
    return error == NULL;
}

static bool trial(void *context, size_t index, double *nanoseconds) {
    LiveDuel *duel = context;
    LiveRow *row = &duel->rows[index];
    Receipt receipt;
    if (!run_once(duel, row, &receipt)) {
        return false;
    }
    *nanoseconds = (double)receipt.wall_ns;
    double values[MEASURES] = {[CPU] = (double)MAX(receipt.cpu_ns, 1),
                               [PEAK_RSS] = (double)receipt.peak_rss_bytes,
                               [PAGE_FAULTS] = (double)receipt.page_faults};
    for (int i = 0; i < MEASURES; i++) {
        g_array_append_val(row->measures[i], values[i]);
    }
    return true;
}

static void probe_all(LiveDuel *duel) {
    // Probing turns huge pages off, and the game would inherit that.
    int disabled = prctl(PR_GET_THP_DISABLE, 0, 0, 0, 0);
    for (LiveRow *row = duel->rows; row < duel->rows + duel->count; row++) {
        launch_probe(&row->contender->base, &row->probe);
    }
    prctl(PR_SET_THP_DISABLE, disabled > 0 && !duel->game.huge_pages, 0, 0, 0);
}

static double race(LiveDuel *duel, const char *name, RaceLimits limits) {
    g_autofree Entrant **entrants = g_new(Entrant *, duel->count);
    bool warm = false;
    for (size_t i = 0; i < duel->count; i++) {
        LiveRow *row = &duel->rows[i];
        if (!warm && row->probe.outcome == OUTCOME_OK && !interrupted()) {
            progress_show("warming up", 0);
            warm = run_once(duel, row, &duel->warm_up);
        }
        row->entrant.out = row->probe.outcome != OUTCOME_OK;
        entrants[i] = &row->entrant;
    }
    return race_run(&(Race){name, limits, entrants, duel->count, trial, duel});
}

static const double *values_of(const LiveRow *row, int measure) {
    return (const double *)row->measures[measure]->data;
}

static void add_measures(json_t *json, const LiveRow *row, const LiveRow *baseline, double alpha) {
    size_t rounds = row->entrant.times->len;
    json_set_number(json, "cpu_ns", median(values_of(row, CPU), rounds));
    json_set_count(json, "peak_rss_bytes", (uint64_t)median(values_of(row, PEAK_RSS), rounds));
    json_set_number(json, "peak_rss_spread", relative_spread(values_of(row, PEAK_RSS), rounds));
    json_set_count(json, "page_faults", (uint64_t)median(values_of(row, PAGE_FAULTS), rounds));
    json_set_number(json, "served_share", 1);
    json_set_number(json, "served_byte_share", 1);
    if (row->entrant.compared) {
        Comparison cpu = row == baseline ? row->entrant.versus_baseline
                                         : compare_paired(values_of(row, CPU),
                                                          values_of(baseline, CPU), rounds, alpha);
        double saved = baseline->entrant.median - row->entrant.median;
        json_object_set_new(json, "cpu_vs_baseline", comparison_json(cpu));
        json_set_number(json, "saved_ns", saved);
        json_set_number(json, "saved_share_of_run", saved / baseline->entrant.median);
    }
}

static json_t *add_row(json_t *results, const char *name, const LiveRow *row) {
    const Report *probe = &row->probe;
    json_t *json =
        results_add_row(results, name, row->contender->name, probe->outcome,
                        row->reason != NULL ? row->reason : probe->reason, &row->entrant);
    json_object_update_new(
        json, json_pack("{s:o, s:b, s:n, s:n, s:n, s:n, s:n, s:n, s:n, s:n, s:n, s:n}", "base",
                        base_json(&row->contender->base, probe->library_path, probe->version),
                        "system_allocator", true, "cpu_ns", "cpu_vs_baseline", "peak_rss_bytes",
                        "floor_ns", "peak_live_bytes", "end_live_bytes", "peak_footprint_bytes",
                        "end_footprint_bytes", "served_share", "served_byte_share"));
    return json;
}

// A game that keeps a cache or a saved game skips its work from the second run on.
static void check_warm_up(const LiveDuel *duel, const char *name, json_t *results) {
    double first = (double)duel->warm_up.cpu_ns;
    double usual = json_number(json_array_get(json_object_get(results, "rows"), 0), "cpu_ns");
    if (usual > 0 && first > 3 * usual + 1e8) {
        results_warn(
            results,
            "%s: the untimed first run took %s of CPU time and the timed ones %s, so they did "
            "other work; start the game from a script that first removes what it saves",
            name, text_duration(first).text, text_duration(usual).text);
    }
}

static void add_results(const LiveDuel *duel, const char *name, double alpha, json_t *results) {
    json_t *command = json_array();
    for (char **word = duel->game.command; *word != NULL; word++) {
        json_array_append_new(command, json_text(*word));
    }
    json_array_append_new(json_object_get(results, "workloads"),
                          json_pack("{s:o, s:s, s:o, s:o}", "name", json_text(name), "kind", "live",
                                    "program", json_text(name), "command", command));
    for (const LiveRow *row = duel->rows; row < duel->rows + duel->count; row++) {
        json_t *json = add_row(results, name, row);
        if (row->probe.outcome == OUTCOME_OK) {
            add_measures(json, row, duel->rows, alpha);
        }
    }
    check_warm_up(duel, name, results);
    results_check_noise(results, 0);
}

static bool any_finished(const LiveDuel *duel) {
    bool any = false;
    for (size_t i = 0; i < duel->count; i++) {
        any |= !duel->rows[i].entrant.out;
    }
    return any;
}

static void duel_clear(LiveDuel *duel) {
    for (LiveRow *row = duel->rows; row < duel->rows + duel->count; row++) {
        for (int i = 0; i < MEASURES; i++) {
            g_array_unref(row->measures[i]);
        }
        entrant_clear(&row->entrant);
        g_free(row->reason);
    }
    g_free(duel->rows);
    base_clear(&duel->game.witness);
}

bool live_duel(char **command, GPtrArray *contenders, RaceLimits limits, bool huge_pages,
               json_t *results, GError **error) {
    LiveDuel duel = {.game = {.command = command, .huge_pages = huge_pages},
                     .rows = g_new0(LiveRow, contenders->len),
                     .count = contenders->len};
    for (size_t i = 0; i < duel.count; i++) {
        duel.rows[i].contender = contenders->pdata[i];
        for (int measure = 0; measure < MEASURES; measure++) {
            duel.rows[i].measures[measure] = g_array_new(FALSE, FALSE, sizeof(double));
        }
    }
    g_autofree char *witness = install_helper_path("libheapduel-witness.so");
    base_init(&duel.game.witness, witness, NULL);
    bool ready = base_open_path(&duel.game.witness) || error_errno(error, "%s", witness);
    if (ready) {
        g_autofree char *name = g_path_get_basename(command[0]);
        probe_all(&duel);
        double alpha = race(&duel, name, limits);
        if (!interrupted() || any_finished(&duel)) {
            add_results(&duel, name, alpha, results);
        }
    }
    duel_clear(&duel);
    return ready;
}
