#include "support/columns.h"

#include "support/text.h"

#include <unistd.h>

typedef struct {
    int width;
    bool to_right;
} Column;

struct Columns {
    guint count;
    Column *column;
    GPtrArray *cells; // NULL for those that an earlier cell runs across
};

static int display_width(const char *text) {
    int width = 0;
    for (; *text != '\0'; text = g_utf8_next_char(text)) {
        gunichar letter = g_utf8_get_char(text);
        width += g_unichar_iszerowidth(letter) ? 0 : g_unichar_iswide(letter) ? 2 : 1;
    }
    return width;
}

Columns *columns_new(const char *const *titles) {
    Columns *columns = g_new0(Columns, 1);
    columns->count = g_strv_length((char **)titles);
    columns->column = g_new0(Column, columns->count);
    columns->cells = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < columns->count; i++) {
        columns->column[i].to_right = titles[i][0] == '>';
        columns_add(columns, "%s", titles[i] + columns->column[i].to_right);
    }
    return columns;
}

void columns_add(Columns *columns, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    char *cell = text_printable(text);
    Column *column = &columns->column[columns->cells->len % columns->count];
    column->width = MAX(column->width, display_width(cell));
    g_ptr_array_add(columns->cells, cell);
}

void columns_add_rest(Columns *columns, const char *text) {
    g_ptr_array_add(columns->cells, text_printable(text));
    while (columns->cells->len % columns->count != 0) {
        g_ptr_array_add(columns->cells, NULL);
    }
}

static char *format_row(const Columns *columns, char **cells) {
    GString *line = g_string_new(NULL);
    for (guint i = 0; i < columns->count && cells[i] != NULL; i++) {
        bool runs_on = i + 1 < columns->count && cells[i + 1] == NULL;
        int padding = MAX(0, columns->column[i].width - display_width(cells[i]));
        int before = columns->column[i].to_right && !runs_on ? padding : 0;
        g_string_append_printf(line, "  %*s%s%*s", before, "", cells[i], padding - before, "");
    }
    return g_strchomp(g_string_free(line, FALSE));
}

void columns_print(Columns *columns, FILE *stream) {
    const char *no_color = g_getenv("NO_COLOR");
    bool styled = isatty(fileno(stream)) && (no_color == NULL || *no_color == '\0');
    for (guint first = 0; first + columns->count <= columns->cells->len; first += columns->count) {
        g_autofree char *line = format_row(columns, (char **)columns->cells->pdata + first);
        fprintf(stream, styled && first == 0 ? "\033[1m%s\033[0m\n" : "%s\n", line);
    }
    g_ptr_array_unref(columns->cells);
    g_free(columns->column);
    g_free(columns);
}
