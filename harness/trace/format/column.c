#include "trace/format/column.h"

#include <glib.h>
#include <string.h>

void column_reserve(Column *column, size_t more) {
    if (column->capacity - column->size < more) {
        column->capacity = MAX(2 * column->capacity, column->size + more);
        column->bytes = g_realloc(column->bytes, column->capacity);
    }
}

void column_put_text(Column *column, const char *text) {
    size_t size = strlen(text) + 1;
    column_reserve(column, size);
    memcpy(column->bytes + column->size, text, size);
    column->size += size;
}

void columns_release(Column *columns, size_t count) {
    for (size_t i = 0; i < count; i++) {
        g_free(columns[i].bytes);
    }
}

const char *cursor_take_text(Cursor *cursor) {
    const char *text = (const char *)cursor->at;
    const uint8_t *nul = memchr(text, 0, (size_t)(cursor->end - cursor->at));
    if (nul == NULL) {
        cursor->broken = true;
        return "";
    }
    cursor->at = nul + 1;
    return text;
}

bool cursors_spent(const Cursor *cursors, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (cursors[i].broken || cursors[i].at != cursors[i].end) {
            return false;
        }
    }
    return true;
}
