#include "report/judge.h"
#include "report/page/page.h"

static void put_cell(Page *page, const Column *column, const Entry *entry) {
    g_autofree char *text = column_text(column, entry);
    double value = entry_quantity(entry, column->path);
    g_autofree char *key = value >= 0 ? g_strdup_printf("%.15g", value) : g_strdup("");
    page_put(page, "<td data-key=\"{}\"", key);
    if (column->unit == UNIT_VERDICT) {
        page_put(page, " data-verdict=\"{}\"", judge_idle(entry) ? "" : entry_verdict(entry));
    }
    page_put(page, ">{}</td>", text);
}

static void put_row(Page *page, const Table *table, const Matchup *matchup, const Entry *entry) {
    page_put(page,
             judge_idle(entry) ? "<tr class=\"idle\" title=\"Served next to nothing\">" : "<tr>");
    page_put(page, "<th scope=\"row\">");
    page_put_swatch(page, entry->colour);
    page_put(page, "{}</th>", entry->name);
    int columns = 0;
    for (const Column *column = table->columns; column->path != NULL; column++) {
        if (column_shows(column, matchup)) {
            columns++;
            if (entry->ok) {
                put_cell(page, column, entry);
            }
        }
    }
    if (!entry->ok) {
        g_autofree char *excuse = table_excuse(entry);
        g_string_append_printf(page->html, "<td class=\"excuse\" colspan=\"%d\">", columns);
        page_put(page, "{}</td>", excuse);
    }
    page_put(page, "</tr>\n");
}

void page_put_table(Page *page, const Table *table, const Matchup *matchup) {
    page_put(page,
             "<div class=\"table\"><table aria-label=\"{}\"><thead><tr>"
             "<th scope=\"col\" class=\"words\"><button>Backend</button></th>",
             table->title);
    for (const Column *column = table->columns; column->path != NULL; column++) {
        if (column_shows(column, matchup)) {
            page_put(page, "<th scope=\"col\" title=\"{}\"><button>{}</button></th>", column->help,
                     column->title);
        }
    }
    page_put(page, "</tr></thead><tbody>\n");
    for (size_t i = 0; i < matchup->count; i++) {
        if (table_lists(table, &matchup->entries[i])) {
            put_row(page, table, matchup, &matchup->entries[i]);
        }
    }
    page_put(page, "</tbody></table></div>\n");
}
