#include "report/page/page.h"
#include "report/palette.h"
#include "report/plan_answer.h"
#include "report/plan_tables.h"

#include <math.h>

static void put_cell(Page *page, const PlanCell *cell, bool is_first) {
    g_autofree char *text = plan_cell_text(cell);
    if (cell->column->words) {
        page_put(page, is_first ? "<th scope=\"row\">" : "<td class=\"{}\">", cell->column->path);
    } else {
        double value = plan_cell_number(cell);
        g_autofree char *key = isfinite(value) ? g_strdup_printf("%.15g", value) : g_strdup("");
        page_put(page, "<td data-key=\"{}\">", key);
    }
    if (g_strcmp0(cell->column->path, "strategy") == 0 && !plan_keeps_malloc(cell->row)) {
        page_put_swatch(page, palette_of_strategy(cell->row));
    }
    page_put_sentence(page, text);
    page_put(page, cell->column->words && is_first ? "</th>" : "</td>");
}

static void put_table(Page *page, const PlanTable *table, const Matchup *plan) {
    const json_t *rows = table->rows(plan);
    g_autoptr(GPtrArray) columns = plan_columns_shown(table, rows);
    page_put(page, "<div class=\"table {}\"><table aria-label=\"{}\"><thead><tr>", table->name,
             table->title);
    for (guint i = 0; i < columns->len; i++) {
        const PlanColumn *column = columns->pdata[i];
        page_put(page, "<th scope=\"col\" class=\"{}\"><button>{}</button></th>",
                 column->words ? "words" : "", column->title);
    }
    page_put(page, "</tr></thead><tbody>\n");
    size_t index;
    const json_t *row;
    json_array_foreach(rows, index, row) {
        page_put(page, plan_keeps_malloc(row) ? "<tr class=\"idle\">" : "<tr>");
        for (guint i = 0; i < columns->len; i++) {
            put_cell(page, &(PlanCell){columns->pdata[i], row, index}, i == 0);
        }
        page_put(page, "</tr>\n");
    }
    page_put(page, "</tbody></table></div>\n");
}

static void put_headline(Page *page, const PlanAnswer *answer) {
    page_put(page, "<div class=\"finding\"><h3>{}</h3><p>", answer->headline);
    page_put_sentence(page, answer->gain);
    page_put(page, "</p></div>\n");
}

void page_put_plan_headline(Page *page, const Matchup *plan) {
    g_autoptr(PlanAnswer) answer = plan_answer_new(page->report, plan);
    put_headline(page, answer);
}

void page_put_plan(Page *page, const Matchup *plan) {
    g_autoptr(PlanAnswer) answer = plan_answer_new(page->report, plan);
    page_put(page, "<div class=\"advice\" id=\"plan-{}\"><p><b>{}</b>", plan->slug, plan->title);
    page_put_badge(page, plan);
    page_put(page, "</p>\n");
    put_headline(page, answer);
    for (guint i = 0; i < answer->doubts->len; i++) {
        page_put(page, "<p class=\"warning\">{}</p>\n", (const char *)answer->doubts->pdata[i]);
    }
    put_table(page, &plan_subsystems_table, plan);
    page_put(page, "<p class=\"notes\">{}</p>\n", answer->reading);
    page_put_pictures(page, plan);
    page_put(page, "<h4>The plan as a whole</h4>\n<ul>\n");
    for (guint i = 0; i < answer->sentences->len; i++) {
        page_put(page, "<li>");
        page_put_sentence(page, answer->sentences->pdata[i]);
        page_put(page, "</li>\n");
    }
    page_put(page, "</ul>\n");
    if (json_array_size(plan_zone_table.rows(plan)) > 0) {
        page_put(page, "<h4>{}</h4>\n", plan_zone_table.title);
        put_table(page, &plan_zone_table, plan);
    }
    page_put(page, "</div>\n");
}
