#include "replay/worker/worker.h"

#include "replay/worker/drive.h"
#include "replay/worker/prove.h"

#include <errno.h>
#include <link.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

Shared *shared;
Machine machine;

void worker_fail(Outcome outcome, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(shared->report.reason, sizeof shared->report.reason, format, arguments);
    va_end(arguments);
    shared->report.outcome = outcome;
    _exit(0);
}

void worker_fail_errno(const char *what) {
    worker_fail(OUTCOME_FAILED, "%s: %s", what, strerror(errno));
}

void *worker_table(size_t count, size_t size) {
    void *table = mmap(NULL, count * size + 1, PROT_READ | PROT_WRITE,
                       MAP_SHARED | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
    if (table == MAP_FAILED) {
        worker_fail_errno("the worker has no room for its own tables");
    }
    return table;
}

void worker_table_free(void *table, size_t count, size_t size) {
    munmap(table, count * size + 1);
}

// A game has long since loaded its code, so loading ours must not count as allocator time.
static int fault_in_code(struct dl_phdr_info *module, size_t size, void *unused) {
    (void)size;
    (void)unused;
    for (int i = 0; i < module->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &module->dlpi_phdr[i];
        if (segment->p_type == PT_LOAD && (segment->p_flags & PF_R) != 0) {
            const volatile char *start = (const char *)(module->dlpi_addr + segment->p_vaddr);
            for (size_t offset = 0; offset < segment->p_filesz; offset += SHORT_OP_LIMIT) {
                (void)start[offset];
            }
        }
    }
    return 0;
}

static void prepare(const Job *job) {
    const ListShape *shape = &job->shape;
    machine.blocks = worker_table(shape->slots, sizeof(void *));
    machine.units = worker_table(shape->unit_count, sizeof(Unit));
    for (uint32_t unit = 0; unit < shape->unit_count && machine.handles == NULL; unit++) {
        if (strategies[shape->units[unit].strategy]->needs_handles) {
            machine.handles = worker_table(shape->slots, sizeof(void *));
        }
    }
    if (job->pass == PASS_FLOOR) {
        machine.nowhere = worker_table(shape->largest_chunk + SHORT_OP_LIMIT, sizeof(Op));
    }
    const char *fault = job->own_strategy[0] != '\0' ? own_strategy_load(job->own_strategy) : NULL;
    if (fault != NULL) {
        worker_fail(OUTCOME_FAILED, "the strategy cannot be used: %s", fault);
    }
    dl_iterate_phdr(fault_in_code, NULL);
    free(malloc(1)); // allocators set themselves up on first use
}

int main(void) {
    struct stat status;
    if (fstat(JOB_DESCRIPTOR, &status) == 0 && (size_t)status.st_size >= sizeof(Shared)) {
        shared = mmap(NULL, (size_t)status.st_size, PROT_READ | PROT_WRITE,
                      MAP_SHARED | MAP_POPULATE, JOB_DESCRIPTOR, 0);
    }
    if (shared == NULL || shared == MAP_FAILED) {
        fputs("heapduel-worker is started by heapduel itself\n", stderr);
        return 2;
    }
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    prove_allocator(&shared->job, &shared->report);
    if (shared->job.pass != PASS_PROBE) {
        prepare(&shared->job);
        drive();
    }
    shared->report.outcome = OUTCOME_OK;
    _exit(0);
}
