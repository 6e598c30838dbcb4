#include "record/record.h"

#include "record/escapes.h"
#include "record/keep.h"
#include "record/launch.h"
#include "record/obstacle.h"
#include "support/error.h"

#include <errno.h>
#include <poll.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#define MILLISECOND UINT64_C(1000000)
#define NEVER UINT64_MAX
// After a stop, for the game to report its large blocks.
#define STOP_GRACE (200 * MILLISECOND)
// How long processes that outlive the command must be idle to be left behind.
#define LEFTOVER_PATIENCE (2000 * MILLISECOND)
// The same while nothing like a game has run yet.
#define GAME_PATIENCE (10000 * MILLISECOND)

typedef struct {
    const RecordOptions *options;
    const char *program;
    Destination *destination;
    Listener *listener;
    Launch launch;
    CaptureSetup setup;
    GPtrArray *captures;
    Escapes escapes;
    GError *failure;

    ChannelMode mode;
    uint64_t launch_ns;
    uint64_t start_ns; // of the recorded part
    uint64_t stop_ns;
    uint64_t active_ns; // when a process was last heard from
    bool connected;
    bool saved;

    int status; // -1 while the command runs
    bool childless;
    bool told_of_leftovers;
    bool interrupted;
} Session;

static Capture *capture_at(const Session *session, guint index) {
    return session->captures->pdata[index];
}

static bool is_open(const Capture *capture) {
    return capture->connection.channel != NULL;
}

static void end_capture(Session *session, Capture *capture) {
    if (is_open(capture)) {
        capture_end(capture, MIN(clock_ns(), session->stop_ns));
        capture->cut_short |= session->mode == MODE_STOPPED;
    }
}

static void add_capture(Session *session, Connection connection) {
    for (guint i = 0; i < session->captures->len; i++) {
        Capture *earlier = capture_at(session, i);
        if (earlier->connection.pid == connection.pid &&
            (!is_open(earlier) || connection_is_over(&earlier->connection))) {
            end_capture(session, earlier);
            earlier->replaced = true;
        }
    }
    escapes_note_arrival(&session->escapes, connection.pid);
    bool is_command = !session->connected && connection.pid == session->launch.pid;
    session->connected = true;
    session->active_ns = clock_ns();
    Channel *channel = connection.channel;
    if (channel == NULL) {
        escapes_tell(&session->escapes, obstacle_no_shared_memory(connection.pid));
    } else if (channel->malloc_owner[0] != '\0' || session->mode == MODE_STOPPED) {
        if (channel->malloc_owner[0] != '\0') {
            escapes_tell(&session->escapes,
                         obstacle_own_malloc(channel->program, channel->malloc_owner));
        }
        connection_close(&connection);
    } else {
        uint64_t start_ns = is_command ? session->launch_ns : channel->born_ns;
        Capture *capture = capture_new(&session->setup, connection, start_ns,
                                       session->failure == NULL ? &session->failure : NULL);
        if (capture != NULL) {
            g_ptr_array_add(session->captures, capture);
        }
    }
}

static void note_end(Session *session, pid_t pid, int status) {
    if (pid == session->launch.pid && session->status < 0) {
        session->status = WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
        session->active_ns = clock_ns();
    }
    for (guint i = 0; i < session->captures->len; i++) {
        Capture *capture = capture_at(session, i);
        if (capture->connection.pid == pid) {
            end_capture(session, capture);
            capture->exited |= WIFEXITED(status);
            capture->fatal_signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
        }
    }
}

static void reap(Session *session) {
    int status = 0;
    pid_t pid = 0;
    while ((pid = waitpid(-1, &status, WNOHANG)) > 0) {
        note_end(session, pid, status);
    }
    session->childless = pid < 0 && errno == ECHILD;
}

static void take_signals(Session *session) {
    struct signalfd_siginfo info;
    while (read(session->launch.signals, &info, sizeof info) == sizeof info) {
        int number = (int)info.ssi_signo;
        if (number == SIGCHLD) {
            reap(session);
        } else if (number == SIGPIPE || number == SIGXFSZ) {
            continue; // the write that caused it has failed too
        } else if (number == SIGUSR1 && session->options->on_signal) {
            uint64_t *next = session->start_ns == NEVER ? &session->start_ns : &session->stop_ns;
            *next = MIN(*next, clock_ns());
        } else if (session->status >= 0) {
            session->interrupted = true;
        } else {
            launch_pass_on(&session->launch, number);
        }
    }
}

static void update_mode(Session *session, uint64_t now_ns) {
    const RecordOptions *options = session->options;
    if (session->mode == MODE_WAITING && now_ns >= session->start_ns) {
        session->mode = MODE_RECORDING;
        if (options->duration > 0) {
            session->stop_ns = MIN(session->stop_ns, now_ns + (uint64_t)(options->duration * 1e9));
        }
        for (guint i = 0; i < session->captures->len; i++) {
            capture_at(session, i)->start_ns = now_ns;
        }
        if (options->on_signal || options->delay > 0) {
            notice("recording");
        }
    } else if (session->mode == MODE_RECORDING && now_ns >= session->stop_ns) {
        session->mode = MODE_STOPPED;
    }
}

// Once a millisecond.
static void look_after_captures(Session *session) {
    bool ended = false;
    for (guint i = 0; i < session->captures->len; i++) {
        Capture *capture = capture_at(session, i);
        if (!is_open(capture)) {
            continue;
        }
        capture->connection.channel->mode = session->mode;
        capture->connection.channel->tick++;
        if (capture->sequence.write_failed || connection_is_over(&capture->connection)) {
            end_capture(session, capture);
            ended = true;
        }
    }
    if (ended) {
        keep_prune(session->captures);
    }
}

// True if records are left.
static bool drain(Session *session) {
    bool more = false;
    for (guint i = 0; i < session->captures->len; i++) {
        Capture *capture = capture_at(session, i);
        size_t count = is_open(capture) ? capture_drain(capture) : 0;
        session->active_ns = count > 0 ? clock_ns() : session->active_ns;
        more |= count >= CAPTURE_BATCH;
    }
    return more;
}

static bool save(Session *session, GError **error) {
    for (guint i = 0; i < session->captures->len; i++) {
        end_capture(session, capture_at(session, i));
    }
    keep_prune(session->captures);
    escapes_tell_missing(&session->escapes);
    if (session->captures->len == 0 ||
        escapes_left_only_launcher(&session->escapes, capture_at(session, 0))) {
        return error_set(error, "the game was not recorded, so no trace was written");
    }
    if (session->mode == MODE_WAITING) {
        return error_set(error, "%s ended before recording began, so no trace was written",
                         session->program);
    }
    return keep_save(session->captures, session->destination, error);
}

static void save_once(Session *session) {
    if (!session->saved) {
        session->saved = true;
        save(session, session->failure == NULL ? &session->failure : NULL);
        g_ptr_array_set_size(session->captures, 0);
    }
}

// A launcher may end and leave the game running, but also a service that never ends.
static bool is_over(Session *session, uint64_t now_ns) {
    if (session->status < 0) {
        return false;
    }
    if (session->childless || session->interrupted || session->saved) {
        return true;
    }
    keep_prune(session->captures);
    const Capture *busiest = session->captures->len > 0 ? capture_at(session, 0) : NULL;
    bool busiest_runs = busiest != NULL && is_open(busiest);
    bool game_ran = busiest != NULL && capture_events(busiest) > 0 && !escapes_is_launcher(busiest);
    if (!session->told_of_leftovers) {
        session->told_of_leftovers = true;
        notice("%s has ended; recording what it left running, or until Ctrl-C", session->program);
    }
    return !busiest_runs &&
           now_ns > session->active_ns + (game_ran ? LEFTOVER_PATIENCE : GAME_PATIENCE);
}

static void collect(Session *session) {
    struct pollfd sources[] = {{listener_descriptor(session->listener), POLLIN, 0},
                               {session->launch.signals, POLLIN, 0}};
    for (uint64_t looked_ns = 0;;) {
        bool more = drain(session);
        uint64_t now_ns = clock_ns();
        if (now_ns >= looked_ns + MILLISECOND) {
            looked_ns = now_ns;
            update_mode(session, now_ns);
            look_after_captures(session);
            if (session->mode == MODE_STOPPED && now_ns > session->stop_ns + STOP_GRACE) {
                save_once(session);
            }
        } else if (more) {
            continue;
        }
        // Sleeping also keeps this core off the cache lines that the game is writing.
        poll(sources, G_N_ELEMENTS(sources), more ? 0 : session->saved ? 1000 : 1);
        Connection connection;
        if (sources[0].revents != 0 &&
            listener_accept(session->listener, session->options, session->mode, &connection)) {
            add_capture(session, connection);
        }
        if (sources[1].revents != 0) {
            take_signals(session);
        }
        if (is_over(session, now_ns)) {
            return;
        }
    }
}

static bool run_session(Session *session, char **command, GError **error) {
    const RecordOptions *options = session->options;
    session->launch_ns = clock_ns();
    session->start_ns =
        options->on_signal ? NEVER : session->launch_ns + (uint64_t)(options->delay * 1e9);
    update_mode(session, session->launch_ns);
    if (!launch_start(&session->launch, command, session->listener, error)) {
        return false;
    }
    if (options->on_signal) {
        notice("'kill -USR1 %d' starts recording, and stops it again", getpid());
    }
    session->setup = (CaptureSetup){session->destination->path, listener_library(session->listener),
                                    symbolizer_new(),           escapes_note_exec,
                                    &session->escapes,          options};
    escapes_expect(&session->escapes, session->launch.pid, command[0]);
    collect(session);
    save_once(session);
    symbolizer_free(session->setup.symbolizer);
    launch_clear(&session->launch);
    if (session->failure != NULL) {
        g_propagate_error(error, session->failure);
        return false;
    }
    return true;
}

bool record_run(char **command, const RecordOptions *options, int *status, GError **error) {
    g_autofree char *obstacle = obstacle_find(command[0], 0);
    if (obstacle != NULL) {
        return error_set(error, "%s", obstacle);
    }
    g_autoptr(Destination) destination = destination_open(options->path, error);
    Listener *listener = destination != NULL ? listener_new(error) : NULL;
    if (listener == NULL) {
        return false;
    }
    g_autoptr(GPtrArray) captures = g_ptr_array_new_with_free_func((GDestroyNotify)capture_free);
    Session session = {
        .options = options,
        .program = command[0],
        .destination = destination,
        .listener = listener,
        .captures = captures,
        .escapes = escapes_new(),
        .stop_ns = NEVER,
        .status = -1,
    };
    bool done = run_session(&session, command, error);
    escapes_clear(&session.escapes);
    listener_free(listener);
    *status = session.status;
    return done;
}
