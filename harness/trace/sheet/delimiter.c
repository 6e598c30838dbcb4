#include "trace/sheet/delimiter.h"

#include "support/error.h"

#include <string.h>

enum { SAMPLE_ROWS = 64, SAMPLE_BYTES = 16 << 10 };

// In order of preference: tabs are rarest within text, and commas the most common.
enum { TAB, SEMICOLON, COMMA, CANDIDATES };
static const char candidates[CANDIDATES] = {'\t', ';', ','};

static bool can_delimit(char character) {
    return character == '\t' || (g_ascii_isprint(character) && character != '"');
}

bool delimiter_parse(const char *typed, char *delimiter, GError **error) {
    static const struct {
        const char *name;
        char character;
    } names[] = {{"tab", '\t'},      {"\\t", '\t'}, {"comma", ','},
                 {"semicolon", ';'}, {"pipe", '|'}, {"space", ' '}};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        if (g_ascii_strcasecmp(typed, names[i].name) == 0) {
            *delimiter = names[i].character;
            return true;
        }
    }
    *delimiter = typed[0];
    return (can_delimit(typed[0]) && typed[1] == '\0') ||
           error_usage(error,
                       "--delimiter '%s': give tab, comma, semicolon, pipe, space, or one ASCII "
                       "character other than a quote",
                       typed);
}

size_t delimiter_declared(const char *text, size_t size, char *delimiter) {
    size_t quote = size > 0 && text[0] == '"';
    size_t length = strlen("sep=X") + 2 * quote;
    if (size <= length || g_ascii_strncasecmp(text + quote, "sep=", 4) != 0 ||
        !can_delimit(text[quote + 4]) || (text[length] != '\n' && text[length] != '\r')) {
        return 0;
    }
    *delimiter = text[quote + 4];
    return length;
}

typedef struct {
    unsigned counts[CANDIDATES][SAMPLE_ROWS]; // outside quotes, in each row
    size_t rows;
} Sample;

// From an opening quote to the last byte of its cell's quoted part.
static const char *skip_quoted(const char *quote, const char *end) {
    for (const char *at = quote + 1; (at = memchr(at, '"', (size_t)(end - at))) != NULL; at += 2) {
        if (at + 1 == end || at[1] != '"') {
            return at;
        }
    }
    return quote;
}

static void take_sample(Sample *sample, const char *text, size_t size) {
    enum { PLAIN, QUOTE, LINE_END, FIRST_CANDIDATE };
    static const unsigned char classes[256] = {
        ['"'] = QUOTE,
        ['\n'] = LINE_END,
        ['\r'] = LINE_END,
        ['\t'] = FIRST_CANDIDATE + TAB,
        [';'] = FIRST_CANDIDATE + SEMICOLON,
        [','] = FIRST_CANDIDATE + COMMA,
    };
    const char *row = text;
    const char *stop = text + MIN(size, SAMPLE_BYTES);
    for (const char *at = text; at < stop && sample->rows < SAMPLE_ROWS; at++) {
        unsigned char class = classes[(unsigned char)*at];
        if (G_LIKELY(class == PLAIN)) {
            continue;
        }
        if (class >= FIRST_CANDIDATE) {
            sample->counts[class - FIRST_CANDIDATE][sample->rows]++;
        } else if (class == LINE_END) {
            sample->rows += at > row;
            row = at + 1;
        } else if (at == row || classes[(unsigned char)at[-1]] >= FIRST_CANDIDATE) {
            at = skip_quoted(at, text + size);
        }
    }
    sample->rows += row < stop && sample->rows < SAMPLE_ROWS;
}

// A delimiter splits many rows, and splits them into the same number of cells.
static size_t score(const Sample *sample, size_t candidate) {
    const unsigned *counts = sample->counts[candidate];
    size_t split = 0;
    size_t most_alike = 0;
    for (size_t i = 0; i < sample->rows; i++) {
        split += counts[i] != 0;
        if (counts[i] != 0 && most_alike < sample->rows - i) {
            size_t alike = 0;
            for (size_t k = i; k < sample->rows; k++) {
                alike += counts[k] == counts[i];
            }
            most_alike = MAX(most_alike, alike);
        }
    }
    // One column of prose has a semicolon here and there, which Excel would not have quoted.
    bool incidental = candidate == SEMICOLON && counts[0] == 0 && split * 4 < sample->rows;
    return incidental ? 0 : split + most_alike;
}

char delimiter_detect(const char *text, size_t size) {
    Sample sample = {0};
    take_sample(&sample, text, size);
    size_t best = COMMA;
    size_t best_score = 0;
    for (size_t i = 0; i < CANDIDATES; i++) {
        size_t points = score(&sample, i);
        if (points > best_score) {
            best = i;
            best_score = points;
        }
    }
    return candidates[best];
}
