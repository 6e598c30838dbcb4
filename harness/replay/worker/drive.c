#include "replay/worker/drive.h"

#include "replay/worker/baton.h"
#include "replay/worker/clock.h"
#include "replay/worker/execute.h"
#include "replay/worker/inspect.h"
#include "replay/worker/worker.h"

#include <sys/resource.h>
#include <unistd.h>

static Op *chunk;
static off_t list_offset;
static const Op *next_op;
static uint64_t elapsed;
static uint64_t laps;
static struct rusage usage_at_start;

static void load(void *buffer, size_t size) {
    if (pread(LIST_DESCRIPTOR, buffer, size, list_offset) != (ssize_t)size) {
        worker_fail_errno("cannot read the compiled trace");
    }
    list_offset += (off_t)size;
}

static void load_chunk(void) {
    uint64_t words;
    load(&words, sizeof words);
    load(chunk, words * sizeof *chunk);
    next_op = chunk;
    shared->heartbeat++;
}

// Returns when this thread has nothing more to do.
static void run_thread(void) {
    Loop *run = execute_loop(shared->job.shape.busiest, shared->job.pass == PASS_FLOOR);
    for (;;) {
        uint64_t start = real_nanoseconds();
        const Op *stop = run(next_op);
        elapsed += real_nanoseconds() - start;
        next_op = stop + 1;
        if (stop->kind == OP_NEXT_CHUNK) {
            load_chunk();
        } else if (stop->kind == OP_FRAME || stop->kind == OP_LEVEL) {
            shared->laps[laps++] = elapsed << 1 | (stop->kind == OP_LEVEL);
        } else if (stop->kind == OP_SPLIT) {
            shared->report.early_ns = elapsed;
        } else if (stop->kind == OP_END) {
            baton_finish();
            return;
        } else if (!baton_pass(stop->slot, stop->size != 0)) {
            return;
        }
    }
}

static void fill_report(Report *report) {
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    report->time_ns = elapsed;
    report->page_faults = (uint64_t)(usage.ru_minflt - usage_at_start.ru_minflt);
    report->preemptions = (uint64_t)(usage.ru_nivcsw - usage_at_start.ru_nivcsw);
    const ListShape *shape = &shared->job.shape;
    for (uint32_t unit = 0; unit < shape->unit_count && shared->job.pass != PASS_FLOOR; unit++) {
        const Strategy *strategy = strategies[shape->units[unit].strategy];
        if (strategy->tally != NULL) {
            report->tallies[unit] = strategy->tally(&machine.units[unit]);
        }
    }
}

void drive(void) {
    const Job *job = &shared->job;
    bool inspected = job->pass == PASS_MEMORY || job->pass == PASS_VERIFY;
    chunk = worker_table(job->shape.largest_chunk, sizeof *chunk);
    baton_init(job->shape.threads, run_thread);
    load_chunk();
    game_clock_start();
    if (inspected) {
        inspect_start();
    }
    getrusage(RUSAGE_SELF, &usage_at_start);
    run_thread();
    if (inspected) {
        inspect_finish();
    }
    fill_report(&shared->report);
}
