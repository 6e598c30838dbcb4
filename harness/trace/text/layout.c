#include "trace/text/layout.h"

#include "support/error.h"
#include "support/text.h"
#include "trace/input.h"
#include "trace/text/cell.h"

#include <string.h>

enum { MOST_TITLE_ROWS = 100, MOST_NAME_BYTES = 40, REQUIRED_FIELDS = FIELD_SIZE + 1 };

// "Time us" and "time-us" are time_us. A header may be marked as a comment, as in "# op".
static char *column_name(Cell cell) {
    cell = cell_trim(cell);
    if (cell.size > 0 && cell.text[0] == '#') {
        cell = cell_trim((Cell){cell.text + 1, cell.size - 1});
    }
    return g_strdelimit(g_ascii_strdown(cell.text, (gssize)MIN(cell.size, MOST_NAME_BYTES)), " -",
                        '_');
}

static int field_named(const char *name) {
    return cell_word((Cell){name, strlen(name)}, field_words);
}

// Returns how many required fields the row names. `twice` gets a field that it names twice.
static int lay_out(Layout *layout, const SheetRow *row, int *twice) {
    for (int field = 0; field < FIELDS; field++) {
        layout->columns[field] = SIZE_MAX;
    }
    layout->width = row->count;
    int required = 0;
    for (size_t i = 0; i < row->count; i++) {
        g_autofree char *name = column_name(row->cells[i]);
        int field = field_named(name);
        if (field >= 0 && layout->columns[field] != SIZE_MAX) {
            *twice = field;
        } else if (field >= 0) {
            layout->columns[field] = i;
            required += field < REQUIRED_FIELDS;
        }
    }
    return required;
}

// The missing field that an unknown column was probably meant to be, or NULL.
static const char *meant_field(const Layout *layout, Cell cell) {
    g_autofree char *name = column_name(cell);
    if (strlen(name) < 2 || field_named(name) >= 0) {
        return NULL;
    }
    const char *missing[FIELDS + 1] = {NULL};
    size_t count = 0;
    for (int field = 0; field < FIELD_INCOMPLETE; field++) {
        const char *word = field_words[field];
        if (layout->columns[field] != SIZE_MAX) {
            continue;
        }
        if (g_str_has_prefix(name, word) || (strlen(name) > 3 && strncmp(name, word, 4) == 0)) {
            return word;
        }
        missing[count++] = word;
    }
    return text_closest(name, missing);
}

static void note_slips(const Layout *layout, const SheetRow *row, const Import *import) {
    for (size_t i = 0; i < row->count; i++) {
        const char *meant = meant_field(layout, row->cells[i]);
        if (meant != NULL) {
            Excerpt typed = input_excerpt(row->cells[i].text, row->cells[i].size);
            g_ptr_array_add(import->notes,
                            g_strdup_printf("the column '%s' is ignored; did you mean '%s'?",
                                            typed.text, meant));
        }
    }
}

// Why a row that names some of the required fields is no header.
static void explain_near_miss(const Layout *layout, const SheetRow *row, const char *path,
                              GError **error) {
    int field = 0;
    while (layout->columns[field] != SIZE_MAX) {
        field++;
    }
    g_autofree char *hint = NULL;
    for (size_t i = 0; i < row->count && hint == NULL; i++) {
        if (meant_field(layout, row->cells[i]) == field_words[field]) {
            hint = g_strdup_printf("; is '%s' meant to be it?",
                                   input_excerpt(row->cells[i].text, row->cells[i].size).text);
        }
    }
    input_error(error, path, row->line, "the header has no column '%s'%s", field_words[field],
                hint != NULL ? hint : "; op, id and size are needed");
}

bool layout_read(Layout *layout, Sheet *sheet, const Import *import, GError **error) {
    g_autoptr(GError) problem = NULL;
    g_autoptr(GError) near_miss = NULL;
    int most_required = 0;
    int rows = 0;
    for (const SheetRow *row; rows <= MOST_TITLE_ROWS && (row = sheet_next(sheet, &problem));
         rows++) {
        int twice = -1;
        int required = lay_out(layout, row, &twice);
        if (required == REQUIRED_FIELDS) {
            note_slips(layout, row, import);
            return twice < 0 || input_error(error, import->path, row->line,
                                            "two columns are named '%s'", field_words[twice]);
        }
        if (required > most_required) {
            most_required = required;
            g_clear_error(&near_miss);
            explain_near_miss(layout, row, import->path, &near_miss);
        }
    }
    if (problem != NULL || near_miss != NULL) {
        g_propagate_error(error, g_error_copy(problem != NULL ? problem : near_miss));
        return false;
    }
    if (rows == 0) {
        return error_set(error, "%s is empty", input_name(import->path));
    }
    return error_set(error,
                     "%s has no header row that names the columns op, id and size; --delimiter "
                     "names an unusual separator, and --format another tool's trace",
                     input_name(import->path));
}
