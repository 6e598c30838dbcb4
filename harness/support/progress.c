#include "support/progress.h"

#include "support/text.h"

#include <stdio.h>
#include <unistd.h>

enum { BAR_WIDTH = 24, LABEL_WIDTH = 46, REDRAW_US = 100000 };

static gint64 drawn_at;
static bool visible;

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
    g_autofree char *name = text_printable(label);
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
