#include "report/gnuplot.h"

#include "support/error.h"
#include "support/text.h"

#include <string.h>

enum { MOST_PROCESSES = 8 };

typedef struct {
    const char *folder;
    GStrv command;
    GThread *thread;
    GError *error;
} Batch;

static void *run_batch(void *context) {
    Batch *batch = context;
    g_autofree char *messages = NULL;
    int status = 0;
    if (g_spawn_sync(batch->folder, batch->command, NULL, G_SPAWN_STDOUT_TO_DEV_NULL, NULL, NULL,
                     NULL, &messages, &status, &batch->error) &&
        status != 0) {
        const char *last_line = strrchr(g_strchomp(messages), '\n');
        g_autofree char *cause = text_printable(last_line != NULL ? last_line + 1 : messages);
        error_set(&batch->error, "gnuplot (5.4 or later, with pngcairo, is needed) failed: %s",
                  *cause != '\0' ? cause : "it gave no reason");
    }
    return NULL;
}

static GStrv batch_command(const char *program, const GPtrArray *scripts, guint from, guint to) {
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add(words, program);
    g_strv_builder_add(words, "--default-settings");
    for (guint i = from; i < to; i++) {
        g_strv_builder_add(words, scripts->pdata[i]);
    }
    return g_strv_builder_end(words);
}

bool gnuplot_run(const char *folder, const GPtrArray *scripts, GError **error) {
    g_autofree char *program = g_find_program_in_path("gnuplot");
    if (program == NULL) {
        return error_set(error, "the plots need gnuplot, which is not on PATH; on Debian or "
                                "Ubuntu, install gnuplot-nox");
    }
    Batch batches[MOST_PROCESSES] = {{0}};
    guint count = MIN(MOST_PROCESSES, g_get_num_processors());
    count = MIN(count, scripts->len);
    for (guint i = 0; i < count; i++) {
        batches[i].folder = folder;
        batches[i].command = batch_command(program, scripts, scripts->len * i / count,
                                           scripts->len * (i + 1) / count);
        batches[i].thread = g_thread_new("gnuplot", run_batch, &batches[i]);
    }
    bool done = true;
    for (guint i = 0; i < count; i++) {
        g_thread_join(batches[i].thread);
        if (done && batches[i].error != NULL) {
            done = error_set(error, "%s", batches[i].error->message);
        }
        g_clear_error(&batches[i].error);
        g_strfreev(batches[i].command);
    }
    return done;
}
