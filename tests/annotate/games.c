#include "annotate/games.h"

void build_game(const char *compiler, const char *source, const char *arguments) {
    shell_ok("top='" SOURCE_DIR "'; %s -O1 -fno-builtin -Wall -Wextra -Wpedantic -Wshadow "
             "-Wconversion -Wundef -Werror -I\"$top/harness/record/include\" -I\"$top/tests\" "
             "\"$top/tests/annotate/subjects/%s\" %s",
             compiler, source, arguments);
}

static void tell_call(GString *story, const Catalog *catalog, const Event *event) {
    static const char *const lifetimes[] = {"", "global", "level", "temp"};
    g_string_append_printf(story, " %c%" G_GUINT64_FORMAT, "asRrf"[event->op], event -> size);
    if (event->op == EVENT_STRING || event->op == EVENT_RESOURCE) {
        g_string_append_printf(story, "#%u", event->key);
    }
    if (event->op == EVENT_ALLOC && event->align_log2 != 0) {
        g_string_append_printf(story, "@%d", 1 << event->align_log2);
    }
    Site site = catalog_site(catalog, event->site);
    if (event_is_request(event) && site.subsystem != 0) {
        g_string_append_printf(story, "<%s:%s>", catalog_name(catalog, site.subsystem),
                               lifetimes[site.lifetime]);
    }
}

void assert_story(const char *path, uint64_t least, uint64_t most, const char *expected) {
    Recording trace = recording_read(path);
    g_autoptr(GString) story = g_string_new("");
    for (const Event *event = trace.events; event < trace.events + trace.count; event++) {
        if (event->op == EVENT_FRAME) {
            g_string_append(story, " |");
        } else if (event->op == EVENT_LEVEL) {
            g_string_append_printf(story, " [%s]", catalog_name(trace.catalog, event->key));
        } else if (event->kind != EVENT_ALLOC || (event->size >= least && event->size <= most)) {
            tell_call(story, trace.catalog, event);
        }
    }
    assert_string_equal(g_strchug(story->str), expected);
}
