#include "report/page/page.h"

#include "report/escape.h"
#include "report/facts.h"
#include "report/provenance.h"

#include <string.h>

extern const char page_css[];
extern const char page_js[];

static void (*const sections[])(Page *) = {section_answers, section_workloads, section_method};

void page_put(Page *page, const char *markup, ...) {
    va_list arguments;
    va_start(arguments, markup);
    for (const char *slot; (slot = strstr(markup, "{}")) != NULL; markup = slot + 2) {
        g_string_append_len(page->html, markup, slot - markup);
        escape_html(page->html, va_arg(arguments, const char *));
    }
    va_end(arguments);
    g_string_append(page->html, markup);
}

void page_put_sentence(Page *page, const char *text) {
    g_autofree char *joined =
        g_regex_replace_literal(page->unit_gap, text, -1, 0, "\u00A0", 0, NULL);
    escape_html(page->html, joined != NULL ? joined : text);
}

void page_put_swatch(Page *page, uint32_t colour) {
    g_string_append_printf(page->html, "<i class=\"swatch\" style=\"background:#%06X\"></i>",
                           colour);
}

void page_put_badge(Page *page, const Matchup *matchup) {
    const Provenance *provenance = provenance_of(matchup);
    page_put(page, " <span class=\"badge{}\">{}</span>", provenance->caveat != NULL ? " made" : "",
             provenance->label);
}

void page_put_facts(Page *page, const GArray *facts) {
    page_put(page, "<dl>");
    for (guint i = 0; i < facts->len; i++) {
        Fact fact = g_array_index(facts, Fact, i);
        page_put(page, "<div><dt>{}</dt><dd>{}</dd></div>", fact.label, fact.value);
    }
    page_put(page, "</dl>\n");
}

bool page_write(const Findings *report, const GPtrArray *pictures, const Folder *folder,
                GError **error) {
    g_autoptr(GString) html = g_string_new(NULL);
    g_autoptr(GRegex) unit_gap = g_regex_new("(?<=\\d) (?=([KMGT]i)?B\\b|[nµm]?s\\b)", 0, 0, NULL);
    Page page = {report, pictures, html, unit_gap};
    g_string_append_printf(
        html,
        "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
        "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
        "img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n"
        "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
        "<link rel=\"icon\" href=\"data:,\">\n<title>Allocator report · heapduel</title>\n"
        "<style>\n%s</style>\n</head>\n<body>\n"
        "<header><h1>Allocator report <small>heapduel</small></h1>\n"
        "<nav><a href=\"#answer\">Answer</a>%s"
        "<a href=\"#method\">Method and machine</a></nav></header>\n<main>\n",
        page_css, report->matchups->len > 0 ? "<a href=\"#workloads\">Workloads</a>" : "");
    for (size_t i = 0; i < G_N_ELEMENTS(sections); i++) {
        sections[i](&page);
    }
    g_string_append_printf(html, "</main>\n<script>\n%s</script>\n</body>\n</html>\n", page_js);
    return folder_write(folder, "index.html", html, error);
}
