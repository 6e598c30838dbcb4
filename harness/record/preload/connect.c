#include "record/preload/connect.h"

#include "record/preload/allocator.h"
#include "record/preload/modules.h"

#include <errno.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/shm.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

static Channel *make_channel(Greeting *greeting) {
    greeting->segment = shmget(IPC_PRIVATE, sizeof(Channel), IPC_CREAT | SHM_NORESERVE | 0600);
    Channel *channel = shmat(greeting->segment, NULL, 0);
    shmctl(greeting->segment, IPC_RMID, NULL); // it lasts while anybody has it attached
    if ((intptr_t)channel == -1) {
        return NULL;
    }
    madvise(channel, sizeof *channel, MADV_DONTFORK);
    channel->born_ns = greeting->born_ns;
    modules_program_path(channel->program);
    snprintf(channel->malloc_owner, sizeof channel->malloc_owner, "%s", allocator_interloper());
    return channel;
}

static Channel *greet(int line) {
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path, sizeof address.sun_path, "%s" SOCKET_SUFFIX, modules_own_path());
    if (TEMP_FAILURE_RETRY(connect(line, (struct sockaddr *)&address, sizeof address)) != 0) {
        return NULL;
    }
    Greeting greeting = {.version = PROTOCOL_VERSION, .born_ns = clock_ns()};
    Channel *channel = make_channel(&greeting);
    char answer = 0;
    // Even without a channel, so that the collector can tell the user.
    TEMP_FAILURE_RETRY(send(line, &greeting, sizeof greeting, MSG_NOSIGNAL));
    if (channel != NULL && TEMP_FAILURE_RETRY(recv(line, &answer, 1, 0)) != 1) {
        shmdt(channel);
        return NULL;
    }
    return channel;
}

Channel *connect_to_collector(void) {
    int cancellation = 0;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancellation);
    Channel *channel = NULL;
    int line = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0);
    if (line >= 0) {
        channel = greet(line);
        close(line);
    }
    pthread_setcancelstate(cancellation, NULL);
    return channel;
}
