#include "trace/text/cell.h"

#include <math.h>
#include <string.h>

// Excel shows larger numbers rounded, as 1.40737E+14, and saves what it shows.
#define LEAST_ROUNDED_NUMBER 1e11

enum { DIGITS_THAT_FIT = 16 }; // in 64 bits, in either base

int cell_word(Cell cell, const char *const *words) {
    for (int i = 0; cell.size > 0 && words[i] != NULL; i++) {
        if ((cell.text[0] | 0x20) != words[i][0]) {
            continue;
        }
        size_t same = 0;
        for (; same < cell.size && words[i][same] != '\0'; same++) {
            char typed = cell.text[same];
            if ((typed >= 'A' && typed <= 'Z' ? typed + ('a' - 'A') : typed) != words[i][same]) {
                break;
            }
        }
        if (same == cell.size && words[i][same] == '\0') {
            return i;
        }
    }
    return -1;
}

static inline bool read_digits(Cell cell, unsigned base, uint64_t *value) {
    uint64_t number = 0;
    for (size_t i = 0; i < cell.size; i++) {
        unsigned character = (unsigned char)cell.text[i];
        unsigned digit = character - '0';
        if (base == 16) {
            unsigned letter = (character | 0x20) - 'a';
            digit = digit < 10 ? digit : MIN(letter, 6) + 10;
        }
        if (digit >= base ||
            (G_UNLIKELY(i >= DIGITS_THAT_FIT) && number > (UINT64_MAX - digit) / base)) {
            return false;
        }
        number = number * base + digit;
    }
    *value = number;
    return cell.size > 0;
}

bool cell_digits(Cell cell, unsigned base, uint64_t *value) {
    return base == 16 ? read_digits(cell, 16, value) : read_digits(cell, 10, value);
}

bool cell_number(Cell cell, uint64_t *value) {
    if (cell.size > 2 && cell.text[0] == '0' && (cell.text[1] | 0x20) == 'x') {
        return read_digits((Cell){cell.text + 2, cell.size - 2}, 16, value);
    }
    return read_digits(cell, 10, value);
}

bool cell_formatted_number(Cell cell, char delimiter, bool fractions, uint64_t *value) {
    static GRegex *pattern;
    if (pattern == NULL) {
        pattern = g_regex_new("^\\+?(?<whole>[1-9]\\d{0,2}(?<mark>[,.'_ \u00a0\u202f])\\d{3}"
                              "(?<more>(?:\\k<mark>\\d{3})*)|\\d+)"
                              "(?:(?!\\k<mark>)[.,](?<fraction>\\d*))?(?<power>[eE][-+]?\\d+)?$",
                              G_REGEX_OPTIMIZE, 0, NULL);
    }
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match_full(pattern, cell.text, (gssize)cell.size, 0, 0, &match, NULL)) {
        return false;
    }
    enum { WHOLE = 1, MARK, MORE, FRACTION, POWER, PARTS };
    Cell parts[PARTS];
    for (int i = WHOLE; i < PARTS; i++) {
        int start = 0;
        int end = 0;
        bool found = g_match_info_fetch_pos(match, i, &start, &end) && start >= 0;
        parts[i] = found ? (Cell){cell.text + start, (size_t)(end - start)} : (Cell){"", 0};
    }
    // In "1.024" the mark may group digits or start a fraction. So may a comma, in the locales
    // that part cells with semicolons.
    char mark = parts[MARK].text[0];
    if ((mark == '.' || (mark == ',' && delimiter == ';')) &&
        parts[MORE].size + parts[FRACTION].size == 0) {
        if (!fractions && parts[POWER].size == 0) {
            return false;
        }
        parts[FRACTION] = (Cell){parts[MARK].text + 1, 3};
        parts[WHOLE].size -= 4;
    }
    g_autoptr(GString) plain = g_string_new(NULL);
    for (size_t i = 0; i < parts[WHOLE].size; i++) {
        if (g_ascii_isdigit(parts[WHOLE].text[i])) {
            g_string_append_c(plain, parts[WHOLE].text[i]);
        }
    }
    Cell whole = {NULL, plain->len};
    g_string_append_printf(plain, ".%.*s%.*s", (int)parts[FRACTION].size, parts[FRACTION].text,
                           (int)parts[POWER].size, parts[POWER].text);
    whole.text = plain->str;
    double number = g_ascii_strtod(plain->str, NULL);
    if (!fractions && number != floor(number)) {
        return false;
    }
    if (parts[POWER].size == 0) {
        return cell_digits(whole, 10, value);
    }
    *value = (uint64_t)MIN(number, LEAST_ROUNDED_NUMBER);
    return number < LEAST_ROUNDED_NUMBER;
}

static bool needs_opening(Cell name) {
    size_t at = 0;
    while (at < name.size && name.text[at] == '\'') {
        at++;
    }
    return at < name.size && (is_blank(name.text[at]) || strchr("=+-@", name.text[at]) != NULL);
}

static bool needs_closing(Cell name) {
    while (name.size > 0 && name.text[name.size - 1] == '\'') {
        name.size--;
    }
    return name.size > 0 && is_blank(name.text[name.size - 1]);
}

void cell_write_name(GString *out, const char *name) {
    Cell cell = {name, strlen(name)};
    // Every delimiter counts: a spreadsheet may split on another than the comma.
    const char *quote = strpbrk(name, ",;\t\"\r\n") != NULL ? "\"" : "";
    g_string_append(out, quote);
    g_string_append(out, needs_opening(cell) ? "'" : "");
    for (const char *at = name; *at != '\0'; at++) {
        if (*at == '"') {
            g_string_append_c(out, '"');
        }
        g_string_append_c(out, *at);
    }
    g_string_append(out, needs_closing(cell) ? "'" : "");
    g_string_append(out, quote);
}

Cell cell_read_name(Cell cell) {
    if (cell.size > 0 && cell.text[0] == '\'' && needs_opening(cell)) {
        cell = (Cell){cell.text + 1, cell.size - 1};
    }
    if (cell.size > 0 && cell.text[cell.size - 1] == '\'' && needs_closing(cell)) {
        cell.size--;
    }
    return cell;
}
