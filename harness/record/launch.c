#include "record/launch.h"

#include "record/witness.h"
#include "support/error.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

// The recorder goes first, so that it stands in front of an allocator that the user preloads.
static char **environment_with(const char *library) {
    const char *others = g_getenv("LD_PRELOAD");
    g_autofree char *preload = g_strjoin(":", library, others, NULL);
    return g_environ_setenv(g_get_environ(), "LD_PRELOAD", preload, true);
}

// Each recorded process and each module costs a descriptor.
static void allow_many_descriptors(void) {
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) == 0) {
        limit.rlim_cur = limit.rlim_max;
        setrlimit(RLIMIT_NOFILE, &limit);
    }
}

// GLib's and libc's spawn functions both change how the child treats signals.
bool launch_start(Launch *launch, char **command, const Listener *listener, GError **error) {
    static const int taken[] = {SIGCHLD, SIGINT,  SIGQUIT, SIGTERM, SIGHUP,
                                SIGUSR1, SIGUSR2, SIGPIPE, SIGXFSZ};
    sigset_t mask;
    sigset_t given_mask;
    sigemptyset(&mask);
    for (size_t i = 0; i < G_N_ELEMENTS(taken); i++) {
        sigaddset(&mask, taken[i]);
    }
    sigprocmask(SIG_BLOCK, &mask, &given_mask);
    sighandler_t given_child_action = signal(SIGCHLD, SIG_DFL);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    launch->signals = signalfd(-1, &mask, SFD_NONBLOCK | SFD_CLOEXEC);

    g_auto(GStrv) environment = environment_with(listener_library(listener));
    int report[2];
    if (launch->signals < 0 || pipe2(report, O_CLOEXEC) != 0 || (launch->pid = fork()) < 0) {
        return error_errno(error, "cannot start %s", command[0]);
    }
    if (launch->pid == 0) {
        signal(SIGCHLD, given_child_action);
        sigprocmask(SIG_SETMASK, &given_mask, NULL);
        execvpe(command[0], command, environment);
        _exit(write(report[1], &errno, sizeof errno) > 0 ? 127 : 126);
    }
    close(report[1]);
    int cause = 0;
    bool started = TEMP_FAILURE_RETRY(read(report[0], &cause, sizeof cause)) == 0;
    close(report[0]);
    allow_many_descriptors();
    if (!started) {
        waitpid(launch->pid, NULL, 0);
        errno = cause;
        return error_errno(error, "cannot start %s", command[0]);
    }
    launch->witness = witness_start(listener, launch->pid);
    return true;
}

void launch_pass_on(const Launch *launch, int signal_number) {
    if (!witness_got(launch->witness, signal_number) || getpgid(launch->pid) != getpgrp()) {
        kill(launch->pid, signal_number);
    }
}

void launch_clear(Launch *launch) {
    close(launch->signals);
    close(launch->witness);
}
