#include "support/output.h"

#include "support/error.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

struct Output {
    char *path;
    char *draft;   // NULL when writing directly, and once committed
    bool nameless; // `draft` is still a pattern, and the file vanishes however the program ends
    int descriptor;
    Output *volatile next;
};

static Output *volatile open_outputs;

static void discard_drafts_and_end(int signal_number) {
    for (Output *output = open_outputs; output != NULL; output = output->next) {
        if (output->draft != NULL && !output->nameless) {
            unlink(output->draft);
        }
    }
    raise(signal_number);
}

// Leaves alone a signal that the command handles itself, or that its caller ignores.
static void discard_drafts_on_signals(void) {
    static const int endings[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};
    for (size_t i = 0; i < G_N_ELEMENTS(endings); i++) {
        struct sigaction action;
        if (sigaction(endings[i], NULL, &action) == 0 && action.sa_handler == SIG_DFL) {
            action.sa_handler = discard_drafts_and_end;
            action.sa_flags = (int)SA_RESETHAND;
            sigaction(endings[i], &action, NULL);
        }
    }
}

bool output_spares(const char *path, char *const *inputs, GError **error) {
    struct stat output;
    struct stat input;
    for (; *inputs != NULL && stat(path, &output) == 0 && S_ISREG(output.st_mode); inputs++) {
        if (stat(*inputs, &input) == 0 && input.st_dev == output.st_dev &&
            input.st_ino == output.st_ino) {
            return error_usage(error, "the output %s would replace the input %s", path, *inputs);
        }
    }
    return true;
}

// Not every file system has nameless files, and only /proc can give one a name.
static int open_draft(Output *output, const char *folder, int mode) {
    int descriptor = access("/proc/self/fd", X_OK) == 0
                         ? open(folder, O_TMPFILE | O_RDWR | O_CLOEXEC, mode)
                         : -1;
    output->nameless = descriptor >= 0;
    return output->nameless ? descriptor : g_mkstemp_full(output->draft, O_RDWR | O_CLOEXEC, mode);
}

// A link cannot replace a file, so the draft gets a name of its own first.
static bool name_draft(Output *output) {
    g_autofree char *link = g_strdup_printf("/proc/self/fd/%d", output->descriptor);
    char *pattern = strrchr(output->draft, '-') + 1;
    while (output->nameless) {
        g_snprintf(pattern, sizeof "XXXXXX", "%06x", g_random_int() >> 8);
        if (linkat(AT_FDCWD, link, AT_FDCWD, output->draft, AT_SYMLINK_FOLLOW) == 0) {
            output->nameless = false;
        } else if (errno != EEXIST) {
            return false;
        }
    }
    return true;
}

Output *output_open(const char *path, GError **error) {
    Output *output = g_new0(Output, 1);
    struct stat existing;
    bool exists = stat(path, &existing) == 0;
    if (exists && !S_ISREG(existing.st_mode)) {
        output->path = g_strdup(path);
        output->descriptor = open(path, O_WRONLY | O_CLOEXEC);
    } else {
        char *resolved = realpath(path, NULL); // write through a symbolic link, not over it
        output->path = g_strdup(resolved != NULL ? resolved : path);
        free(resolved);
        g_autofree char *folder = g_path_get_dirname(output->path);
        output->draft = g_build_filename(folder, ".heapduel-XXXXXX", NULL);
        discard_drafts_on_signals();
        output->descriptor =
            open_draft(output, folder, exists ? (int)(existing.st_mode & 0777) : 0666);
    }
    output->next = open_outputs;
    open_outputs = output;
    if (output->descriptor < 0) {
        error_errno(error, "cannot write %s", path);
        g_clear_pointer(&output->draft, g_free);
        g_clear_pointer(&output, output_close);
    }
    return output;
}

int output_descriptor(const Output *output) {
    return output->descriptor;
}

bool write_fully(int descriptor, const void *bytes, size_t size) {
    for (const char *next = bytes; size > 0;) {
        ssize_t written = TEMP_FAILURE_RETRY(write(descriptor, next, size));
        if (written < 0) {
            return false;
        }
        next += written;
        size -= (size_t)written;
    }
    return true;
}

bool output_write(Output *output, const void *bytes, size_t size, GError **error) {
    return write_fully(output->descriptor, bytes, size) ||
           error_errno(error, "cannot write %s", output->path);
}

bool output_write_json(Output *output, const json_t *json, GError **error) {
    g_autofree char *text = json_dumps(json, JSON_INDENT(1) | JSON_REAL_PRECISION(12));
    return output_write(output, text, strlen(text), error) && output_write(output, "\n", 1, error);
}

void output_rename(Output *output, const char *path) {
    g_free(output->path);
    output->path = g_strdup(path);
}

bool output_commit(Output *output, GError **error) {
    if (output->draft != NULL && (fsync(output->descriptor) != 0 || !name_draft(output) ||
                                  rename(output->draft, output->path) != 0)) {
        return error_errno(error, "cannot write %s", output->path);
    }
    g_clear_pointer(&output->draft, g_free);
    return true;
}

void output_close(Output *output) {
    if (output->draft != NULL && !output->nameless) {
        unlink(output->draft);
    }
    Output *volatile *link = &open_outputs;
    while (*link != output) {
        link = &(*link)->next;
    }
    *link = output->next;
    if (output->descriptor >= 0) {
        close(output->descriptor);
    }
    g_free(output->draft);
    g_free(output->path);
    g_free(output);
}

int scratch_file_open(GError **error) {
    g_autofree char *path = g_build_filename(g_get_tmp_dir(), "heapduel-XXXXXX", NULL);
    int descriptor = g_mkstemp_full(path, O_RDWR | O_CLOEXEC, 0600);
    if (descriptor < 0) {
        error_errno(error, "cannot make a temporary file in %s (set by TMPDIR)", g_get_tmp_dir());
    } else {
        unlink(path);
    }
    return descriptor;
}
