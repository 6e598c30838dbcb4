// index.html. A section is a file here and a line in page.c.
#pragma once

#include "report/plots/pictures.h"

typedef struct {
    const Findings *report;
    const GPtrArray *pictures;
    GString *html;
    const GRegex *unit_gap; // the space between a number and its unit
} Page;

bool page_write(const Findings *report, const GPtrArray *pictures, const Folder *folder,
                GError **error);

// Appends markup in which each {} stands for the next argument, a string, as text.
void page_put(Page *page, const char *markup, ...);
// Appends text, and keeps each number on one line with its unit.
void page_put_sentence(Page *page, const char *text);
void page_put_swatch(Page *page, uint32_t colour);
void page_put_badge(Page *page, const Matchup *matchup);
// `facts` is an array of Fact.
void page_put_facts(Page *page, const GArray *facts);
void page_put_table(Page *page, const Table *table, const Matchup *matchup);
void page_put_pictures(Page *page, const Matchup *matchup);
void page_put_answer(Page *page, const Matchup *matchup);
void page_put_plan_headline(Page *page, const Matchup *plan);
void page_put_plan(Page *page, const Matchup *plan);

void section_answers(Page *page);
void section_workloads(Page *page);
void section_method(Page *page);
