#include "support/interrupt.h"

#include <signal.h>
#include <stddef.h>

static volatile sig_atomic_t noted;

static void note(int signal_number) {
    noted = signal_number;
}

// Unlike SIG_IGN, a handler is not passed on to the programs that we start.
static void carry_on(int signal_number) {
    (void)signal_number;
}

void interrupt_catch(void) {
    sigaction(SIGPIPE, &(struct sigaction){.sa_handler = carry_on}, NULL);
    static const int endings[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < sizeof endings / sizeof *endings; i++) {
        struct sigaction action;
        if (sigaction(endings[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN) {
            action.sa_handler = note;
            action.sa_flags = SA_RESTART;
            sigaction(endings[i], &action, NULL);
        }
    }
}

bool interrupted(void) {
    return noted != 0;
}

void interrupt_pass_on(void) {
    if (noted != 0) {
        signal(noted, SIG_DFL);
        raise(noted);
    }
}
