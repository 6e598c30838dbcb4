#include "record/listener.h"

#include "support/error.h"
#include "support/install.h"

#include <errno.h>
#include <string.h>
#include <sys/shm.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

// Leaves room in a socket's address for the rest of the path.
enum { MAX_PARENT_LENGTH = 48 };

struct Listener {
    char *folder;
    char *library;
    struct sockaddr_un address;
    int descriptor;
};

static const char *usable_parent(void) {
    const char *parent = g_get_tmp_dir();
    return parent[0] == '/' && strlen(parent) <= MAX_PARENT_LENGTH && !strpbrk(parent, " :$")
               ? parent
               : "/tmp";
}

// A game may change its user, so the socket is open to all who know its name. Only the game does:
// the folder cannot be listed.
static bool open_folder(Listener *listener, const char *library) {
    if (g_mkdtemp(listener->folder) == NULL) {
        return false;
    }
    listener->library =
        g_strdup_printf("%s/%08x%08x.so", listener->folder, g_random_int(), g_random_int());
    struct sockaddr_un *address = &listener->address;
    address->sun_family = AF_UNIX;
    g_snprintf(address->sun_path, sizeof address->sun_path, "%s" SOCKET_SUFFIX, listener->library);
    listener->descriptor = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    return symlink(library, listener->library) == 0 &&
           bind(listener->descriptor, (struct sockaddr *)address, sizeof *address) == 0 &&
           listen(listener->descriptor, SOMAXCONN) == 0 && chmod(address->sun_path, 0666) == 0 &&
           chmod(listener->folder, 0711) == 0;
}

Listener *listener_new(GError **error) {
    g_autofree char *library = install_helper_path("libheapduel-record.so");
    if (access(library, R_OK) != 0) {
        error_errno(error, "cannot read the recorder, %s", library);
        return NULL;
    }
    Listener *listener = g_new0(Listener, 1);
    listener->descriptor = -1;
    listener->folder = g_build_filename(usable_parent(), "heapduel-XXXXXX", NULL);
    if (!open_folder(listener, library)) {
        error_errno(error, "cannot set up the recorder in %s (TMPDIR moves it)", usable_parent());
        g_clear_pointer(&listener, listener_free);
    }
    return listener;
}

void listener_remove_folder(const Listener *listener) {
    unlink(listener->address.sun_path);
    unlink(listener->library);
    rmdir(listener->folder);
}

void listener_free(Listener *listener) {
    if (listener->library != NULL) {
        close(listener->descriptor);
        listener_remove_folder(listener);
    }
    g_free(listener->library);
    g_free(listener->folder);
    g_free(listener);
}

const char *listener_library(const Listener *listener) {
    return listener->library;
}

int listener_descriptor(const Listener *listener) {
    return listener->descriptor;
}

static Channel *attach(const Greeting *greeting) {
    struct shmid_ds status;
    if (greeting->version != PROTOCOL_VERSION ||
        shmctl(greeting->segment, IPC_STAT, &status) != 0 || status.shm_segsz != sizeof(Channel)) {
        return NULL;
    }
    Channel *channel = shmat(greeting->segment, NULL, 0);
    if ((intptr_t)channel == -1 || channel->born_ns != greeting->born_ns) {
        shmdt(channel);
        return NULL;
    }
    pthread_mutexattr_t kind;
    pthread_mutexattr_init(&kind);
    pthread_mutexattr_setpshared(&kind, PTHREAD_PROCESS_SHARED);
    pthread_mutexattr_setrobust(&kind, PTHREAD_MUTEX_ROBUST);
    pthread_mutex_init(&channel->collector_alive, &kind);
    pthread_mutexattr_destroy(&kind);
    pthread_mutex_lock(&channel->collector_alive);
    return channel;
}

bool listener_accept(Listener *listener, const RecordOptions *options, ChannelMode mode,
                     Connection *connection) {
    int line = accept4(listener->descriptor, NULL, NULL, SOCK_CLOEXEC);
    if (line < 0) {
        return false;
    }
    struct ucred peer = {0};
    getsockopt(line, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof peer});
    setsockopt(line, SOL_SOCKET, SO_RCVTIMEO, &(struct timeval){.tv_sec = 10},
               sizeof(struct timeval));
    Greeting greeting;
    bool greeted = TEMP_FAILURE_RETRY(recv(line, &greeting, sizeof greeting, 0)) == sizeof greeting;
    if (greeted) {
        *connection = (Connection){peer.pid, greeting.segment, attach(&greeting)};
    }
    if (greeted && connection->channel != NULL) {
        connection->channel->stack_depth = options->stack_depth;
        connection->channel->wants_open_stacks = options->files.resources != NULL;
        connection->channel->finds_strings = options->find_strings;
        connection->channel->mode = mode;
        connection->channel->tick = 1;
        send(line, "", 1, MSG_NOSIGNAL);
    }
    close(line);
    return greeted;
}

bool connection_is_over(const Connection *connection) {
    struct shmid_ds status;
    return shmctl(connection->segment, IPC_STAT, &status) != 0 || status.shm_nattch <= 1;
}

void connection_close(Connection *connection) {
    if (connection->channel != NULL) {
        connection->channel->mode = MODE_STOPPED;
        connection->channel->tick++;
        pthread_mutex_unlock(&connection->channel->collector_alive);
        shmdt(connection->channel);
        connection->channel = NULL;
    }
}
