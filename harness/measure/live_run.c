#include "measure/live_run.h"

#include "measure/live_proof.h"
#include "support/error.h"
#include "support/install.h"
#include "support/interrupt.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { WATCH_MS = 200, LAST_WORDS_BYTES = 300 };

static GStrv game_environment(const LiveGame *game, const Base *base, const char *testimony) {
    GStrv environment = base_environment(base, game->huge_pages);
    g_autofree char *preload =
        g_strjoin(":", game->witness.library, g_environ_getenv(environment, "LD_PRELOAD"), NULL);
    environment = g_environ_unsetenv(environment, "LD_PRELOAD");
    environment = g_environ_setenv(environment, PRELOAD_VARIABLE, preload, TRUE);
    return g_environ_setenv(environment, TESTIMONY_VARIABLE, testimony, TRUE);
}

// Keeps the end of the error output, until the starter has ended.
static void follow(pid_t starter, int errors, GString *last_words) {
    for (ssize_t got = 1; got > 0 && !interrupted();) {
        char text[1 << 16];
        if (poll(&(struct pollfd){errors, POLLIN, 0}, 1, WATCH_MS) > 0) {
            got = read(errors, text, sizeof text);
            g_string_append_len(last_words, text, MAX(got, 0));
            g_string_erase(last_words, 0, MAX(0, (gssize)last_words->len - LAST_WORDS_BYTES));
        }
    }
    if (interrupted()) {
        kill(starter, SIGTERM);
    }
    TEMP_FAILURE_RETRY(waitpid(starter, NULL, 0));
    close(errors);
}

static bool check_ending(const Receipt *receipt, const char *game, char *last_words,
                         GError **error) {
    const char *colon = *g_strstrip(last_words) != '\0' ? ": " : "";
    if (receipt->start_error != 0) {
        return error_set(error, "cannot start %s: %s", game, g_strerror(receipt->start_error));
    }
    if (WIFSIGNALED(receipt->status)) {
        return error_set(error, "the game died (%s)%s%s", g_strsignal(WTERMSIG(receipt->status)),
                         colon, last_words);
    }
    if (receipt->status != 0) {
        return error_set(error, "the game ended with status %d%s%s", WEXITSTATUS(receipt->status),
                         colon, last_words);
    }
    return !receipt->left_running ||
           error_set(error, "%s left processes running; make it wait for them or end them", game);
}

static bool run(const LiveGame *game, GStrv environment, int receipts, Receipt *receipt,
                GError **error) {
    g_autofree char *program = install_helper_path("heapduel-starter");
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add(builder, program);
    g_strv_builder_addv(builder, (const char **)game->command);
    g_auto(GStrv) words = g_strv_builder_end(builder);
    GPid starter;
    int errors;
    if (!g_spawn_async_with_pipes_and_fds(
            NULL, (const char *const *)words, (const char *const *)environment,
            G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDOUT_TO_DEV_NULL, NULL, NULL, -1, -1, -1,
            &receipts, (int[]){RECEIPT_DESCRIPTOR}, 1, &starter, NULL, NULL, &errors, error)) {
        return false;
    }
    g_autoptr(GString) last_words = g_string_new("");
    follow(starter, errors, last_words);
    if (pread(receipts, receipt, sizeof *receipt, 0) != sizeof *receipt) {
        return error_set(error, "the process that times the game was ended");
    }
    return check_ending(receipt, game->command[0], last_words->str, error);
}

bool live_run(const LiveGame *game, const Base *base, const char *library, Receipt *receipt,
              GError **error) {
    int testimony = memfd_create("heapduel-testimony", MFD_CLOEXEC);
    int receipts = memfd_create("heapduel-receipt", MFD_CLOEXEC);
    // By name, since a launcher may close the descriptors that it inherits.
    g_autofree char *path = g_strdup_printf("/proc/%d/fd/%d", getpid(), testimony);
    g_auto(GStrv) environment = game_environment(game, base, path);
    bool done = (MIN(testimony, receipts) >= 0 || error_errno(error, "cannot share memory")) &&
                run(game, environment, receipts, receipt, error) &&
                live_proof_check(path, game->command[0], receipt->pid, library, error);
    close(testimony);
    close(receipts);
    return done;
}
