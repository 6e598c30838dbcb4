#include "report/facts.h"
#include "report/page/page.h"
#include "report/plan_answer.h"

#include <string.h>

// As an image, an SVG keeps its ids to itself.
static void put_picture(Page *page, const Picture *picture) {
    g_autofree char *encoded = g_base64_encode((const guchar *)picture->svg, strlen(picture->svg));
    page_put(page, "<figure id=\"plot-{}\"><img alt=\"{}: {}\" src=\"data:image/svg+xml;base64,",
             picture->stem, picture->plot->title, picture->matchup->title);
    g_string_append(page->html, encoded);
    page_put(page, "\">\n<figcaption>{}</figcaption></figure>\n", picture->plot->caption);
}

void page_put_pictures(Page *page, const Matchup *matchup) {
    const char *topic = NULL;
    for (guint i = 0; i < page->pictures->len; i++) {
        const Picture *picture = page->pictures->pdata[i];
        if (picture->matchup != matchup) {
            continue;
        }
        if (g_strcmp0(picture->topic, topic) != 0) {
            topic = picture->topic;
            page_put(page, "<h3 class=\"topic\">{} <small>{}</small></h3>\n", topic,
                     matchup->title);
        }
        put_picture(page, picture);
    }
}

static void put_contents(Page *page, const Matchup *matchup) {
    page_put(page, "<p class=\"contents\">");
    for (guint i = 0; i < page->pictures->len; i++) {
        const Picture *picture = page->pictures->pdata[i];
        if (picture->matchup == matchup) {
            page_put(page, "<a href=\"#plot-{}\">{}</a>", picture->stem, picture->plot->title);
        }
    }
    page_put(page, "</p>\n");
}

static void put_further_tables(Page *page, const Matchup *matchup) {
    const char *heading = "<h3 class=\"topic\">More tables <small>{}</small></h3>\n";
    for (const Table *table = tables + 1; table->name != NULL; table++) {
        if (table_applies(table, matchup)) {
            page_put(page, heading, matchup->title);
            heading = "";
            page_put(page, "<details><summary>{}</summary>\n", table->title);
            page_put_table(page, table, matchup);
            page_put(page, "</details>\n");
        }
    }
}

static void put_workload(Page *page, const Matchup *matchup) {
    g_autoptr(GArray) facts = facts_of_workload(matchup);
    page_put(page, "<section id=\"w-{}\">\n<h2>{}", matchup->slug, matchup->title);
    page_put_badge(page, matchup);
    page_put(page, "</h2>\n");
    page_put_facts(page, facts);
    const Matchup *plan = plan_answering(page->report, matchup);
    if (plan != NULL) {
        page_put_answer(page, matchup);
        page_put(page, "<p class=\"notes\">{} <a href=\"#plan-{}\">To the plan</a></p>\n",
                 PLANNED_NOTE, plan->slug);
    }
    page_put_table(page, &tables[0], matchup);
    if (!matchup->live) {
        put_contents(page, matchup);
    }
    page_put_pictures(page, matchup);
    put_further_tables(page, matchup);
    page_put(page, "</section>\n");
}

static void put_index(Page *page) {
    page_put(page, "<section>\n<h2>Workloads</h2>\n<p class=\"contents\">");
    for (guint i = 0; i < page->report->matchups->len; i++) {
        const Matchup *matchup = page->report->matchups->pdata[i];
        page_put(page, "<a href=\"#w-{}\">{}{}</a>", matchup->slug, matchup->title,
                 matchup->live ? " (live)" : "");
    }
    page_put(page, "</p>\n</section>\n");
}

void section_workloads(Page *page) {
    page_put(page, "<div id=\"workloads\">\n");
    if (page->report->matchups->len > 1) {
        put_index(page);
    }
    for (guint i = 0; i < page->report->matchups->len; i++) {
        put_workload(page, page->report->matchups->pdata[i]);
    }
    page_put(page, "</div>\n");
}
