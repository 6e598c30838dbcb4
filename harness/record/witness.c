#include "record/witness.h"

#include <signal.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

static _Noreturn void answer_questions(int line) {
    prctl(PR_SET_NAME, "signal-witness");
    dup2(line, 0);
    closefrom(1);
    for (int number = 0; read(0, &number, sizeof number) == sizeof number;) {
        sigset_t wanted;
        sigemptyset(&wanted);
        sigaddset(&wanted, number);
        bool got = sigtimedwait(&wanted, NULL, &(struct timespec){0}) == number;
        send(0, &got, sizeof got, MSG_NOSIGNAL);
    }
    _exit(0);
}

int witness_start(void) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0) {
        return -1;
    }
    // A fork with no exit signal, which waitpid does not count among the game's processes.
    if (syscall(SYS_clone, 0, 0, 0, 0, 0) == 0) {
        answer_questions(ends[1]);
    }
    close(ends[1]);
    return ends[0];
}

bool witness_got(int witness, int signal_number) {
    bool got = false;
    return send(witness, &signal_number, sizeof signal_number, MSG_NOSIGNAL) > 0 &&
           recv(witness, &got, sizeof got, 0) > 0 && got;
}
