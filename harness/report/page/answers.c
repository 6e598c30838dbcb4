#include "report/answer.h"
#include "report/facts.h"
#include "report/page/page.h"
#include "report/plan_answer.h"
#include "report/provenance.h"

void page_put_answer(Page *page, const Matchup *matchup) {
    g_autoptr(Answer) answer = answer_new(matchup);
    page_put(page, "<div class=\"finding\"><h3>");
    if (answer->choice != NULL) {
        page_put_swatch(page, answer->choice->colour);
    }
    page_put(page, "{}</h3><p>", answer->headline);
    page_put_sentence(page, answer->reasons->str);
    page_put(page, "</p><p class=\"notes\">{}</p></div>", answer->notes->str);
}

static void put_line(Page *page, const Matchup *matchup) {
    page_put(page, "<article><div><a href=\"#{}-{}\">{}</a>", matchup->is_plan ? "plan" : "w",
             matchup->slug, matchup->title);
    page_put_badge(page, matchup);
    page_put(page, "</div>");
    (matchup->is_plan ? page_put_plan_headline : page_put_answer)(page, matchup);
    page_put(page, "</article>\n");
}

// Plans are long, so several answers first get a line each.
static void put_overview(Page *page) {
    const Findings *report = page->report;
    if (report->plans->len == 1 && plan_hint(report) == NULL) {
        return;
    }
    for (guint i = 0; i < report->plans->len; i++) {
        put_line(page, report->plans->pdata[i]);
    }
    for (guint i = 0; i < report->matchups->len; i++) {
        if (plan_answering(report, report->matchups->pdata[i]) == NULL) {
            put_line(page, report->matchups->pdata[i]);
        }
    }
    if (plan_hint(report) != NULL) {
        page_put(page, "<p class=\"scope\">{}</p>\n", plan_hint(report));
    }
}

void section_answers(Page *page) {
    const Findings *report = page->report;
    page_put(page, "<section id=\"answer\">\n<h2>The answer</h2>\n");
    g_autoptr(GPtrArray) warnings = facts_warnings(report);
    for (guint i = 0; i < warnings->len; i++) {
        page_put(page, "<p class=\"warning\"><b>Warning.</b> {}</p>\n",
                 (const char *)warnings->pdata[i]);
    }
    put_overview(page);
    for (guint i = 0; i < report->plans->len; i++) {
        page_put_plan(page, report->plans->pdata[i]);
    }
    page_put(page, "<p class=\"scope\">{}{}</p>\n</section>\n", provenance_scope(report),
             report->sources->len > 1
                 ? " Each comparison is within one file; do not compare times across files."
                 : "");
}
