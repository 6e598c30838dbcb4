#include "record/witness.h"

#include <poll.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

static void answer_questions(int line) {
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
}

// Until the game ends, the programs that it starts look for the library in the folder.
static void tidy_up(const Listener *listener, pid_t game) {
    struct pollfd end = {(int)syscall(SYS_pidfd_open, game, 0), POLLIN, 0};
    if (end.fd >= 0) {
        poll(&end, 1, -1);
    }
    listener_remove_folder(listener);
}

int witness_start(const Listener *listener, pid_t game) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0) {
        return -1;
    }
    // A fork with no exit signal, which waitpid does not count among the game's processes.
    if (syscall(SYS_clone, 0, 0, 0, 0, 0) == 0) {
        answer_questions(ends[1]);
        tidy_up(listener, game);
        _exit(0);
    }
    close(ends[1]);
    return ends[0];
}

bool witness_got(int witness, int signal_number) {
    bool got = false;
    return send(witness, &signal_number, sizeof signal_number, MSG_NOSIGNAL) > 0 &&
           recv(witness, &got, sizeof got, 0) > 0 && got;
}
