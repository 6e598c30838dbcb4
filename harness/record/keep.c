#include "record/keep.h"

#include "support/error.h"
#include "support/text.h"

#include <string.h>
#include <sys/stat.h>

// A process matters from a hundredth of the busiest's events, and always from AMPLE_EVENTS.
enum { FEW_EVENTS = 100, AMPLE_EVENTS = 1000000, MAX_TRACES = 16 };

Destination *destination_open(const char *path, GError **error) {
    Output *output = output_open(path, error);
    if (output == NULL) {
        return NULL;
    }
    Destination *destination = g_new0(Destination, 1);
    struct stat status;
    if (fstat(output_descriptor(output), &status) == 0 && !S_ISREG(status.st_mode)) {
        destination->device = output;
        destination->path = g_build_filename(g_get_tmp_dir(), "heapduel-trace", NULL);
    } else {
        destination->path = g_strdup(path);
        output_close(output);
    }
    return destination;
}

void destination_close(Destination *destination) {
    g_clear_pointer(&destination->device, output_close);
    g_free(destination->path);
    g_free(destination);
}

static int busiest_first(const void *left, const void *right) {
    uint64_t a = capture_events(*(Capture *const *)left);
    uint64_t b = capture_events(*(Capture *const *)right);
    return (a < b) - (a > b);
}

void keep_prune(GPtrArray *captures) {
    if (captures->len == 0) {
        return;
    }
    g_ptr_array_sort(captures, busiest_first);
    uint64_t least = CLAMP(capture_events(captures->pdata[0]) / 100, FEW_EVENTS, AMPLE_EVENTS);
    for (guint i = captures->len - 1; i > 0; i--) {
        const Capture *capture = captures->pdata[i];
        uint64_t events = capture_events(capture);
        if (capture->connection.channel == NULL &&
            (events < least || (i >= MAX_TRACES && events < AMPLE_EVENTS))) {
            g_ptr_array_remove_index(captures, i);
        }
    }
}

// "game.hdt" becomes "game.TAG.hdt", or "game.TAG.2.hdt" and so on: no file is replaced.
static char *path_beside(const char *path, const char *tag) {
    int stem = (int)(strlen(path) - (g_str_has_suffix(path, ".hdt") ? strlen(".hdt") : 0));
    char *beside = g_strdup_printf("%.*s.%s.hdt", stem, path, tag);
    for (int number = 2; g_file_test(beside, G_FILE_TEST_EXISTS); number++) {
        g_free(beside);
        beside = g_strdup_printf("%.*s.%s.%d.hdt", stem, path, tag, number);
    }
    return beside;
}

static void describe(const Capture *capture, const char *path) {
    g_autofree char *name = text_printable(capture->name);
    g_autofree char *shortfall = capture_shortfall(capture);
    notice("%s: %s events of %s in %s%s%s", path, text_count(capture_events(capture)).text, name,
           text_duration((double)capture->time_ns).text, shortfall != NULL ? "; " : "",
           shortfall != NULL ? shortfall : "");
    if (capture->sequence.unseen_frees > 0) {
        notice("%s: %s blocks were freed by an allocator's own function, such as mi_free; each "
               "lives on in the trace until its address is used again",
               path, text_count(capture->sequence.unseen_frees).text);
    }
}

static bool save(Capture *capture, const char *path, bool is_busiest, GError **error) {
    g_autoptr(GError) problem = NULL;
    bool whole = capture_finish(capture, &problem);
    g_autofree char *beside = NULL;
    if (!is_busiest) {
        g_autofree char *tag = g_strdup_printf("%s.%d", capture->name, capture->connection.pid);
        beside = path_beside(path, tag);
    } else if (!whole && g_file_test(path, G_FILE_TEST_EXISTS)) {
        beside = path_beside(path, "partial");
    }
    if (beside != NULL) {
        output_rename(capture->output, beside);
        path = beside;
    }
    if (whole) {
        if (!output_commit(capture->output, error)) {
            return false;
        }
        describe(capture, path);
        return true;
    }
    struct stat draft;
    if (fstat(output_descriptor(capture->output), &draft) == 0 && draft.st_size > 0 &&
        output_commit(capture->output, NULL)) {
        return error_set(error, "%s; %s holds the trace up to there", problem->message, path);
    }
    return error_set(error, "%s", problem->message);
}

static bool copy_to_device(Capture *capture, Output *device, GError **error) {
    if (!capture_finish(capture, error)) {
        return false;
    }
    g_autoptr(GMappedFile) draft =
        g_mapped_file_new_from_fd(output_descriptor(capture->output), false, error);
    return draft != NULL && output_write(device, g_mapped_file_get_contents(draft),
                                         g_mapped_file_get_length(draft), error);
}

bool keep_save(GPtrArray *captures, const Destination *destination, GError **error) {
    files_advise(&((const Capture *)captures->pdata[0])->files);
    if (destination->device != NULL) {
        return copy_to_device(captures->pdata[0], destination->device, error);
    }
    for (guint i = 0; i < captures->len; i++) {
        if (!save(captures->pdata[i], destination->path, i == 0, error)) {
            return false;
        }
    }
    return true;
}
