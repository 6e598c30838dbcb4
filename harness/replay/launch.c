#include "replay/launch.h"

#include "replay/resident.h"
#include "support/install.h"
#include "support/interrupt.h"
#include "support/text.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { WATCH_MS = 25, STALL_SECONDS = 120, START_UP_ALLOWANCE = 32 << 20 };

typedef struct {
    Shared *shared;
    pid_t pid;
    int output;           // its standard output and error
    char last_words[200]; // the start of what it wrote
    Outcome killed_for;   // OUTCOME_NONE unless we ended it
} Worker;

static void G_GNUC_PRINTF(3, 4) conclude(Report *report, Outcome outcome, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(report->reason, sizeof report->reason, format, arguments);
    va_end(arguments);
    report->outcome = outcome;
}

static bool spawn(Worker *worker, const Base *base, int job, int list, GError **error) {
    g_autofree char *program = install_helper_path("heapduel-worker");
    bool huge_pages = worker->shared->job.huge_pages;
    g_auto(GStrv) environment =
        g_environ_setenv(base_environment(base, huge_pages), "LD_BIND_NOW", "1", TRUE);
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) {
        g_set_error_literal(error, G_SPAWN_ERROR, G_SPAWN_ERROR_FAILED, g_strerror(errno));
        return false;
    }
    // Inherited through exec, so it holds before the allocator's first mapping.
    prctl(PR_SET_THP_DISABLE, !huge_pages, 0, 0, 0);
    bool started = g_spawn_async_with_pipes_and_fds(
        NULL, (const char *[]){program, NULL}, (const char *const *)environment,
        G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_LEAVE_DESCRIPTORS_OPEN, NULL, NULL, -1, ends[1],
        ends[1], (int[]){job, list}, (int[]){JOB_DESCRIPTOR, LIST_DESCRIPTOR}, list >= 0 ? 2 : 1,
        &worker->pid, NULL, NULL, NULL, error);
    close(ends[1]);
    worker->output = ends[0];
    if (!started) {
        close(ends[0]);
    }
    return started;
}

// Returns false once the worker has closed its output by ending.
static bool listen_briefly(Worker *worker) {
    if (poll(&(struct pollfd){worker->output, POLLIN, 0}, 1, WATCH_MS) <= 0) {
        return true;
    }
    char text[4096] = {0};
    ssize_t got = read(worker->output, text, sizeof text - 1);
    g_strlcat(worker->last_words, text, sizeof worker->last_words);
    return got > 0;
}

static int watch(Worker *worker) {
    g_autofree char *statm_path = g_strdup_printf("/proc/%d/statm", worker->pid);
    int statm = open(statm_path, O_RDONLY | O_CLOEXEC);
    uint64_t heartbeat = 0;
    gint64 heard_at = g_get_monotonic_time();
    while (worker->killed_for == OUTCOME_NONE && listen_briefly(worker)) {
        if (heartbeat != worker->shared->heartbeat) {
            heartbeat = worker->shared->heartbeat;
            heard_at = g_get_monotonic_time();
        }
        if (resident_quick(statm) > worker->shared->job.memory_cap + START_UP_ALLOWANCE) {
            worker->killed_for = OUTCOME_OVER_CAP;
        } else if (interrupted() ||
                   g_get_monotonic_time() - heard_at > STALL_SECONDS * G_USEC_PER_SEC) {
            worker->killed_for = OUTCOME_FAILED;
        }
    }
    if (worker->killed_for != OUTCOME_NONE) {
        kill(worker->pid, SIGKILL);
    }
    int status = 0;
    TEMP_FAILURE_RETRY(waitpid(worker->pid, &status, 0));
    close(worker->output);
    close(statm);
    return status;
}

static void judge(Worker *worker, int status, Report *report) {
    *report = worker->shared->report;
    g_strstrip(worker->last_words);
    const char *colon = worker->last_words[0] != '\0' ? ": " : "";
    if (worker->killed_for == OUTCOME_OVER_CAP || report->outcome == OUTCOME_OVER_CAP) {
        conclude(report, OUTCOME_UNFIT, "outgrows the %s memory cap",
                 text_bytes((double)worker->shared->job.memory_cap).text);
    } else if (interrupted()) {
        conclude(report, OUTCOME_FAILED, "interrupted");
    } else if (worker->killed_for != OUTCOME_NONE) {
        conclude(report, OUTCOME_FAILED, "the worker hung for %d seconds", STALL_SECONDS);
    } else if (WIFSIGNALED(status)) {
        conclude(report, OUTCOME_FAILED, "the worker died (%s)%s%s", g_strsignal(WTERMSIG(status)),
                 colon, worker->last_words);
    } else if (report->outcome == OUTCOME_NONE) {
        conclude(report, OUTCOME_FAILED, "the worker ended early with status %d%s%s",
                 WEXITSTATUS(status), colon, worker->last_words);
    } else if (report->outcome == OUTCOME_MISSING) {
        conclude(report, OUTCOME_MISSING, "the library cannot be loaded%s%s", colon,
                 worker->last_words);
    }
    // A library that only wraps glibc's malloc works without the rest, so this is no fault by
    // itself.
    if (report->outcome == OUTCOME_FAILED && report->lacks[0] != '\0') {
        g_strlcat(report->reason, "; the library has no ", sizeof report->reason);
        g_strlcat(report->reason, report->lacks, sizeof report->reason);
    }
}

bool launch(const Base *base, const OpList *list, Pass pass, LaunchSettings settings,
            Report *report, Lap *laps) {
    Layout *layout = pass == PASS_MEMORY ? settings.layout : NULL;
    size_t lap_bytes = laps != NULL ? list->shape.marks * sizeof *laps : 0;
    size_t size = sizeof(Shared) + lap_bytes + (layout != NULL ? layout->size : 0);
    int descriptor = memfd_create("heapduel-job", MFD_CLOEXEC);
    Worker worker = {.shared = MAP_FAILED};
    if (descriptor >= 0 && ftruncate(descriptor, (off_t)size) == 0) {
        worker.shared = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
    }
    if (worker.shared == MAP_FAILED) {
        conclude(report, OUTCOME_FAILED, "cannot share memory with a worker: %s",
                 g_strerror(errno));
        close(descriptor);
        return false;
    }
    Job *job = &worker.shared->job;
    *job = (Job){.pass = pass,
                 .allocator = base->allocator,
                 .huge_pages = settings.huge_pages,
                 .paced = settings.paced && pass == PASS_MEMORY,
                 .memory_cap = settings.memory_cap,
                 .shape = list->shape};
    if (layout != NULL) {
        job->layout = true;
        memcpy(worker.shared->laps, layout, layout->size);
    }
    g_strlcpy(job->library, base->library, sizeof job->library);
    if (settings.own_strategy != NULL) {
        g_strlcpy(job->own_strategy, settings.own_strategy, sizeof job->own_strategy);
    }
    g_autoptr(GError) error = NULL;
    if (spawn(&worker, base, descriptor, list->descriptor, &error)) {
        judge(&worker, watch(&worker), report);
    } else {
        conclude(report, OUTCOME_FAILED, "cannot start a worker: %s", error->message);
    }
    if (laps != NULL) {
        memcpy(laps, worker.shared->laps, lap_bytes);
    }
    if (layout != NULL && report->outcome == OUTCOME_OK) {
        memcpy(layout, worker.shared->laps, layout->size);
    }
    munmap(worker.shared, size);
    close(descriptor);
    return report->outcome == OUTCOME_OK;
}

static void probe(const Base *base, Report *report) {
    launch(base, &(OpList){.descriptor = -1}, PASS_PROBE, (LaunchSettings){.memory_cap = 1 << 30},
           report, NULL);
}

void launch_probe(Base *base, Report *report) {
    *report = (Report){0};
    if (base->allocator < 0) {
        if (base->library == NULL && !base_open_path(base)) {
            conclude(report, OUTCOME_MISSING, "%s: %s", base->name, g_strerror(errno));
            return;
        }
        probe(base, report);
        if (base->descriptor >= 0) {
            report->outcome = report->outcome == OUTCOME_MISSING ? OUTCOME_FAILED : report->outcome;
            g_strlcpy(report->library_path, base->name, sizeof report->library_path);
        }
        return;
    }
    const Allocator *allocator = allocators[base->allocator];
    for (const char *const *soname = allocator->sonames; *soname != NULL; soname++) {
        g_free(base->library);
        base->library = g_strdup(*soname);
        probe(base, report);
        if (report->outcome != OUTCOME_MISSING) {
            return;
        }
    }
    conclude(report, OUTCOME_MISSING, "not installed (Debian package %s)", allocator->package);
}
