#include "report/terminal_regression.h"

#include "measure/regression.h"
#include "support/columns.h"
#include "support/json.h"
#include "support/text.h"

#include <string.h>

// Why a row has no figures, or NULL.
static char *remark(const RowChange *row) {
    const char *was = json_string_at(row->before, "status");
    const char *is = json_string_at(row->after, "status");
    if (row->before == NULL || row->after == NULL) {
        return g_strdup_printf("only in the %s results", row->before != NULL ? "old" : "new");
    }
    if (row->refusal != NULL) {
        return g_strconcat("not compared: ", row->refusal, NULL);
    }
    if (row->broke) {
        return g_strdup_printf("REGRESSION: was ok, is %s: %s", is,
                               json_string_at(row->after, "reason"));
    }
    return strcmp(was, "ok") != 0 ? g_strdup_printf("was %s, is %s", was, is) : NULL;
}

static void add_change(Columns *table, Change change, ShortText (*spell)(double)) {
    bool known = change.before > 0;
    columns_add(table, "%s", known || change.after > 0 ? spell(change.after).text : "-");
    columns_add(table, known ? "%+.1f%%" : "-", (change.after / change.before - 1) * 100);
    columns_add(table, known ? "%+.0f%%" : "-", (change.limit - 1) * 100);
}

void terminal_print_changes(const GArray *changes) {
    static const char *const verdicts[2][2] = {{"ok", "REGRESSION: memory"},
                                               {"REGRESSION: time", "REGRESSION: time and memory"}};
    Columns *table = columns_new((const char *[]){
        "row", ">time", ">change", ">limit", ">peak memory", ">change", ">limit", "verdict", NULL});
    for (guint i = 0; i < changes->len; i++) {
        const RowChange *row = &g_array_index(changes, RowChange, i);
        const json_t *named = row->before != NULL ? row->before : row->after;
        columns_add(table, "%s/%s", json_string_at(named, "workload"),
                    json_string_at(named, "backend"));
        g_autofree char *text = remark(row);
        if (text != NULL) {
            columns_add_rest(table, text);
            continue;
        }
        add_change(table, row->time, text_duration);
        add_change(table, row->memory, text_bytes);
        columns_add(table, "%s", verdicts[row->time.regressed][row->memory.regressed]);
    }
    columns_print(table, stdout);
}
