#include "report/answer.h"
#include "report/facts.h"
#include "report/page/page.h"
#include "report/provenance.h"

static void put_answer(Page *page, const Matchup *matchup) {
    g_autoptr(Answer) answer = answer_new(matchup);
    // Keeps a number and its unit on one line.
    g_autoptr(GRegex) gap = g_regex_new("(?<=\\d) (?=([KMGT]i)?B\\b|[nµm]?s\\b)", 0, 0, NULL);
    g_autofree char *reasons =
        g_regex_replace_literal(gap, answer->reasons->str, -1, 0, "\u00A0", 0, NULL);
    page_put(page, "<article><div><a href=\"#w-{}\">{}</a>", matchup->slug, matchup->title);
    page_put_badge(page, matchup);
    page_put(page, "</div><div><h3>");
    if (answer->choice != NULL) {
        page_put_swatch(page, answer->choice);
    }
    page_put(page, "{}</h3><p>{}</p><p class=\"notes\">{}</p></div></article>\n", answer->headline,
             reasons, answer->notes->str);
}

void section_answers(Page *page) {
    const Findings *report = page->report;
    page_put(page, "<section id=\"answer\">\n<h2>The answer</h2>\n");
    for (guint i = 0; i < report->matchups->len; i++) {
        put_answer(page, report->matchups->pdata[i]);
    }
    page_put(page, "<p class=\"scope\">{}{}</p>\n", provenance_scope(report),
             report->sources->len > 1
                 ? " Each comparison is within one results file; do not compare times across files."
                 : "");
    g_autoptr(GPtrArray) warnings = facts_warnings(report);
    for (guint i = 0; i < warnings->len; i++) {
        page_put(page, "<p class=\"warning\"><b>Warning.</b> {}</p>\n",
                 (const char *)warnings->pdata[i]);
    }
    page_put(page, "</section>\n");
}
