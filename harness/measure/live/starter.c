// Runs a game once and writes a Receipt. It is a program of its own because a process inherits its
// parent's peak memory, and this parent has next to none.
#include "measure/live/protocol.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

// How long other processes may outlive the first.
enum { GRACE_SECONDS = 2 };

static uint64_t now_ns(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
}

static uint64_t nanoseconds(struct timeval time) {
    return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_usec * 1000;
}

// Orphans become our children, so this reaches even those that left the game's process group.
static void end_descendants(pid_t group) {
    kill(-group, SIGKILL);
    do {
        FILE *children = fopen("/proc/thread-self/children", "re");
        if (children == NULL) {
            return;
        }
        for (char word[16]; fscanf(children, "%15s", word) == 1;) {
            kill((pid_t)strtol(word, NULL, 10), SIGKILL);
        }
        fclose(children);
    } while (wait(NULL) > 0);
}

// Returns false if told to stop, or if processes outlive the grace.
static bool await_all(const sigset_t *signals, Receipt *receipt) {
    for (bool first_ended = false;;) {
        int status;
        pid_t ended = waitpid(-1, &status, WNOHANG);
        if (ended < 0) {
            return true;
        }
        if (ended == receipt->pid) {
            first_ended = true;
            alarm(GRACE_SECONDS);
        }
        // What a launcher left in the background may be the game.
        if (ended > 0 && first_ended && receipt->status == 0) {
            receipt->status = status;
        }
        int woken_by = ended == 0 ? sigwaitinfo(signals, NULL) : SIGCHLD;
        if (woken_by == SIGTERM || woken_by == SIGALRM) {
            return false;
        }
    }
}

static _Noreturn void become(char **command, const sigset_t *mask) {
    sigprocmask(SIG_SETMASK, mask, NULL);
    setpgid(0, 0);
    execvp(command[0], command);
    Receipt receipt = {.start_error = errno};
    _exit(write(RECEIPT_DESCRIPTOR, &receipt, sizeof receipt) > 0 ? 127 : 126);
}

int main(int argc, char **argv) {
    const char *preload = getenv(PRELOAD_VARIABLE);
    if (argc < 2 || preload == NULL) {
        fputs("this program is started by 'heapduel try'\n", stderr);
        return 2;
    }
    setenv("LD_PRELOAD", preload, 1);
    unsetenv(PRELOAD_VARIABLE);
    fcntl(RECEIPT_DESCRIPTOR, F_SETFD, FD_CLOEXEC);
    sigset_t signals;
    sigset_t earlier;
    sigemptyset(&signals);
    sigaddset(&signals, SIGCHLD);
    sigaddset(&signals, SIGTERM);
    sigaddset(&signals, SIGALRM);
    sigprocmask(SIG_BLOCK, &signals, &earlier);
    setsid();
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    prctl(PR_SET_CHILD_SUBREAPER, 1);

    uint64_t started = now_ns();
    Receipt receipt = {.pid = fork()};
    if (receipt.pid == 0) {
        become(argv + 1, &earlier);
    }
    receipt.start_error = receipt.pid < 0 ? errno : 0;
    receipt.left_running = !await_all(&signals, &receipt);
    receipt.wall_ns = now_ns() - started;
    if (receipt.left_running) {
        end_descendants(receipt.pid);
    }
    struct rusage usage;
    getrusage(RUSAGE_CHILDREN, &usage);
    receipt.cpu_ns = nanoseconds(usage.ru_utime) + nanoseconds(usage.ru_stime);
    receipt.peak_rss_bytes = (uint64_t)usage.ru_maxrss * 1024;
    receipt.page_faults = (uint64_t)(usage.ru_minflt + usage.ru_majflt);
    return write(RECEIPT_DESCRIPTOR, &receipt, sizeof receipt) != sizeof receipt;
}
