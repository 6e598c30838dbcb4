#include "trace/sheet.h"

#include "support/error.h"
#include "trace/input.h"
#include "trace/sheet/decode.h"
#include "trace/sheet/delimiter.h"
#include "trace/sheet/scan.h"

#include <errno.h>
#include <string.h>

enum { FIRST_TEXT_BYTES = 1 << 15, FIRST_COLUMNS = 64 };

struct Sheet {
    TextStream *stream;
    TextStatus status;
    int failure; // errno
    char *path;
    char delimiter;

    // The text from `at` to `end` is still to be split. A line end lies behind it, to stop scans.
    char *text;
    size_t capacity;
    const char *at;
    char *end;
    uint64_t line;

    SheetRow row;
    Cell *cells;
    size_t cell_capacity;
    uint64_t quoted_lines;
    char *unquoted; // room for cells that differ from their bytes; as large as `text`
    char *unquoted_end;
};

// Reads on. The room at least doubles what is pending, so that a long row is split few times.
static void read_more(Sheet *sheet) {
    size_t pending = (size_t)(sheet->end - sheet->at);
    memmove(sheet->text, sheet->at, pending);
    if (pending > sheet->capacity / 2) {
        sheet->capacity *= 2;
        sheet->text = g_realloc(sheet->text, sheet->capacity + 1 + SCAN_BYTES);
        sheet->unquoted = g_realloc(sheet->unquoted, sheet->capacity);
    }
    sheet->at = sheet->text;
    sheet->end = sheet->text + pending;
    sheet->status = text_stream_read(sheet->stream, &sheet->end, sheet->text + sheet->capacity);
    sheet->failure = errno;
    memset(sheet->end, '\n', 1 + SCAN_BYTES);
}

Sheet *sheet_open(const char *path, SheetOptions options, GError **error) {
    char asked = 0;
    if (options.delimiter != NULL && !delimiter_parse(options.delimiter, &asked, error)) {
        return NULL;
    }
    TextStream *stream = text_stream_open(path, options.encoding, error);
    if (stream == NULL) {
        return NULL;
    }
    Sheet *sheet = g_new(Sheet, 1);
    *sheet = (Sheet){
        .stream = stream,
        .path = g_strdup(path),
        .text = g_malloc(FIRST_TEXT_BYTES + 1 + SCAN_BYTES),
        .capacity = FIRST_TEXT_BYTES,
        .line = 1,
        .cells = g_new(Cell, FIRST_COLUMNS),
        .cell_capacity = FIRST_COLUMNS,
        .unquoted = g_malloc(FIRST_TEXT_BYTES),
    };
    sheet->at = sheet->end = sheet->text;
    read_more(sheet);
    size_t size = (size_t)(sheet->end - sheet->at);
    sheet->at += delimiter_declared(sheet->at, size, &sheet->delimiter);
    if (asked != 0) {
        sheet->delimiter = asked;
    } else if (sheet->delimiter == 0) {
        sheet->delimiter = delimiter_detect(sheet->at, size);
    }
    return sheet;
}

void sheet_close(Sheet *sheet) {
    if (sheet == NULL) {
        return;
    }
    text_stream_close(sheet->stream);
    g_free(sheet->path);
    g_free(sheet->text);
    g_free(sheet->cells);
    g_free(sheet->unquoted);
    g_free(sheet);
}

char sheet_delimiter(const Sheet *sheet) {
    return sheet->delimiter;
}

double sheet_share_read(const Sheet *sheet) {
    return text_stream_share_read(sheet->stream);
}

static bool starts_line_end(const char *at) {
    return *at == '\r' || (*at == '\n' && at[-1] != '\r');
}

// Copies what lies between the quotes, with doubled quotes made single, and what follows them.
static Cell unquote(Sheet *sheet, const char *opening, const char *closing, const char *stop) {
    char *start = sheet->unquoted_end;
    char *to = start;
    for (const char *at = opening + 1; at < closing; at += *at == '"' ? 2 : 1) {
        *to++ = *at;
    }
    sheet->unquoted_end = mempcpy(to, closing + 1, (size_t)(stop - closing - 1));
    return (Cell){start, (size_t)(sheet->unquoted_end - start)};
}

// Reads a cell that starts with a quote, and returns the delimiter or line end behind it.
static const char *split_quoted(Sheet *sheet, const char *opening, Cell *cell) {
    Scan scan = scan_from(opening + 1, '"');
    uint64_t lines = 0;
    bool doubled = false;
    const char *closing = scan_next(&scan);
    for (; closing < sheet->end && (closing[0] != '"' || closing[1] == '"');
         closing = scan_next(&scan)) {
        if (*closing == '"') {
            doubled = true;
            scan_next(&scan);
        } else {
            lines += starts_line_end(closing);
        }
    }
    bool closed = closing < sheet->end;
    if (!closed && sheet->status != TEXT_ENDED) {
        *cell = (Cell){opening, 0};
        return sheet->end;
    }
    const char *stop = closed ? closing + 1 : opening;
    while (*stop != sheet->delimiter && *stop != '\n' && *stop != '\r') {
        stop++;
    }
    if (!closed) {
        sheet->row.unclosed_quote = true;
        *cell = (Cell){opening, (size_t)(stop - opening)};
        return stop;
    }
    sheet->quoted_lines += lines;
    *cell = doubled || stop != closing + 1 ? unquote(sheet, opening, closing, stop)
                                           : (Cell){opening + 1, (size_t)(closing - opening - 1)};
    return stop;
}

static bool widen(Sheet *sheet) {
    if (sheet->cell_capacity == SHEET_MAX_COLUMNS) {
        return false;
    }
    sheet->cell_capacity *= 2;
    sheet->cells = g_renew(Cell, sheet->cells, sheet->cell_capacity);
    return true;
}

// Splits the row at `at`, and returns its line end, or NULL if it has more cells than there is
// room for. Changes no text, so that a row that turns out to be unfinished can be split again.
static inline const char *split_row(Sheet *sheet) {
    const char delimiter = sheet->delimiter;
    const char *start = sheet->at;
    Scan scan = scan_from(start, delimiter);
    sheet->unquoted_end = sheet->unquoted;
    sheet->quoted_lines = 0;
    sheet->row.unclosed_quote = false;
    for (Cell *cell = sheet->cells, *last = cell + sheet->cell_capacity; cell < last; cell++) {
        const char *stop = NULL;
        if (G_UNLIKELY(*start == '"')) {
            stop = split_quoted(sheet, start, cell);
            scan = scan_from(stop + 1, delimiter);
        } else {
            stop = scan_next(&scan);
            *cell = (Cell){start, (size_t)(stop - start)};
        }
        if (*stop != delimiter) {
            sheet->row.count = (size_t)(cell - sheet->cells) + 1;
            return stop;
        }
        start = stop + 1;
    }
    return NULL;
}

static bool row_is_empty(const SheetRow *row) {
    for (size_t i = 0; i < row->count; i++) {
        if (row->cells[i].size != 0) {
            return false;
        }
    }
    return true;
}

// Says why the text stops before the file's end.
static void explain_stop(const Sheet *sheet, GError **error) {
    if (sheet->status == TEXT_FAILED) {
        errno = sheet->failure;
        error_errno(error, "cannot read %s", input_name(sheet->path));
        return;
    }
    uint64_t line = sheet->line;
    for (const char *at = sheet->at; at < sheet->end; at++) {
        line += at == sheet->at ? *at == '\n' || *at == '\r' : starts_line_end(at);
    }
    input_error(error, sheet->path, line,
                "this is not %s text; name the file's encoding with --encoding, such as gbk, "
                "shift-jis, windows-1252 or utf-16le",
                text_stream_encoding(sheet->stream));
}

const SheetRow *sheet_next(Sheet *sheet, GError **error) {
    while (sheet->at < sheet->end || sheet->status != TEXT_ENDED) {
        const char *stop = split_row(sheet);
        if (stop == NULL) {
            if (widen(sheet)) {
                continue;
            }
            input_error(error, sheet->path, sheet->line, "a row may have at most %d cells",
                        SHEET_MAX_COLUMNS);
            return NULL;
        }
        if (stop - sheet->at > SHEET_MAX_ROW_BYTES) {
            input_error(error, sheet->path, sheet->line,
                        "a row may have at most %d MiB; is a quote left open?",
                        SHEET_MAX_ROW_BYTES >> 20);
            return NULL;
        }
        const char *next = stop + 1 + (stop[0] == '\r' && stop[1] == '\n');
        if (next > sheet->end && sheet->status == TEXT_MORE) {
            read_more(sheet);
            continue;
        }
        if (next > sheet->end && sheet->status != TEXT_ENDED) {
            explain_stop(sheet, error);
            return NULL;
        }
        sheet->at = MIN(next, sheet->end);
        sheet->row.cells = sheet->cells;
        sheet->row.line = sheet->line;
        sheet->line += 1 + sheet->quoted_lines;
        if (!row_is_empty(&sheet->row)) {
            return &sheet->row;
        }
    }
    return NULL;
}
