#include "support/progress.h"

#include "support/text.h"

#include <stdio.h>
#include <unistd.h>

enum { BAR_WIDTH = 24, LABEL_WIDTH = 46, REDRAW_US = 100000, LONG_JOB_US = 2000000 };

static gint64 drawn_at;
static bool visible;
static const char *stage = "";

void progress_stage(const char *name) {
    static gint64 first_at;
    gint64 now = g_get_monotonic_time();
    first_at = first_at != 0 ? first_at : now;
    stage = name;
    if (now - first_at > LONG_JOB_US && !isatty(STDERR_FILENO)) {
        fprintf(stderr, "heapduel: %s\n", name);
    }
}

void progress_show(const char *label, double share) {
    gint64 now = g_get_monotonic_time();
    if (now - drawn_at < REDRAW_US) {
        return;
    }
    drawn_at = now;
    if (!isatty(STDERR_FILENO)) {
        return;
    }
    share = CLAMP(share, 0, 1);
    g_autofree char *bar = g_strnfill((gsize)(share * BAR_WIDTH), '#');
    g_autofree char *staged = g_strconcat(stage, *stage != '\0' ? ": " : "", label, NULL);
    g_autofree char *name = text_printable(staged);
    g_autofree char *cut = g_utf8_substring(name, 0, MIN(g_utf8_strlen(name, -1), LABEL_WIDTH));
    fprintf(stderr, "\r[%-*s] %3.0f%% %s\033[K", BAR_WIDTH, bar, share * 100, cut);
    visible = true;
}

void progress_clear(void) {
    if (visible) {
        fputs("\r\033[K", stderr);
        visible = false;
    }
}
