#include "support/text.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

static ShortText scaled(double value, double step, const char *const *units) {
    for (; units[1] != NULL && fabs(value) >= 999.5; units++) {
        value /= step;
    }
    int decimals = fabs(value) < 9.995 ? 2 : fabs(value) < 99.95 ? 1 : 0;
    ShortText result;
    snprintf(result.text, sizeof result.text, "%.*f %s", strcmp(*units, "B") == 0 ? 0 : decimals,
             value, *units);
    return result;
}

ShortText text_bytes(double bytes) {
    return scaled(bytes, 1024, (const char *const[]){"B", "KiB", "MiB", "GiB", "TiB", NULL});
}

ShortText text_duration(double nanoseconds) {
    return scaled(nanoseconds, 1000, (const char *const[]){"ns", "µs", "ms", "s", NULL});
}

ShortText text_count(uint64_t count) {
    char digits[24];
    int left = snprintf(digits, sizeof digits, "%" PRIu64, count);
    ShortText result = {{0}};
    char *out = result.text;
    for (const char *digit = digits; *digit != '\0'; digit++) {
        *out++ = *digit;
        if (--left > 0 && left % 3 == 0) {
            *out++ = ',';
        }
    }
    return result;
}

ShortText text_percent(double share) {
    if (share != 0 && fabs(share) < 0.0005) {
        return (ShortText){"<0.1%"};
    }
    if (share < 1 && share >= 0.995) {
        return (ShortText){">99%"};
    }
    ShortText result;
    int decimals = share != 0 && fabs(share) < 0.0995 ? 1 : 0;
    snprintf(result.text, sizeof result.text, "%.*f%%", decimals, share * 100);
    return result;
}

bool text_parse_bytes(const char *text, uint64_t *bytes) {
    g_autoptr(GRegex) pattern =
        g_regex_new("^\\s*([0-9]+(?:\\.[0-9]+)?)\\s*(?:([kmgt])(i?b?)|b)?\\s*$",
                    G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(pattern, text, 0, &match)) {
        return false;
    }
    g_auto(GStrv) parts = g_match_info_fetch_all(match);
    double value = g_ascii_strtod(parts[1], NULL);
    if (parts[2] != NULL) {
        double step = g_ascii_strcasecmp(parts[3], "b") == 0 ? 1000 : 1024;
        value *= pow(step, (double)strcspn("-kmgt", (char[]){g_ascii_tolower(*parts[2]), '\0'}));
    }
    if (value >= 0x1p62) {
        return false;
    }
    *bytes = (uint64_t)value;
    return true;
}

char *text_printable(const char *text) {
    char *copy = g_utf8_make_valid(text, -1);
    for (char *at = copy; *at != '\0'; at = g_utf8_next_char(at)) {
        if (g_unichar_iscntrl(g_utf8_get_char(at))) {
            memset(at, ' ', (size_t)(g_utf8_next_char(at) - at));
        }
    }
    return copy;
}

static size_t edit_distance(const char *typed, const char *word) {
    size_t length = strlen(word);
    g_autofree size_t *row = g_new(size_t, length + 1);
    for (size_t j = 0; j <= length; j++) {
        row[j] = j;
    }
    for (; *typed != '\0'; typed++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= length; j++) {
            size_t changed = diagonal + (g_ascii_tolower(*typed) != g_ascii_tolower(word[j - 1]));
            diagonal = row[j];
            row[j] = MIN(changed, MIN(row[j], row[j - 1]) + 1);
        }
    }
    return row[length];
}

const char *text_closest(const char *typed, const char *const *words) {
    const char *closest = NULL;
    size_t least = MAX(3, strlen(typed) / 3 + 1);
    for (; *words != NULL; words++) {
        size_t distance = edit_distance(typed, *words);
        if (distance < least) {
            least = distance;
            closest = *words;
        }
    }
    return closest;
}

char *text_suggestion(const char *typed, const char *const *words) {
    const char *closest = text_closest(typed, words);
    if (closest != NULL) {
        return g_strdup_printf("did you mean '%s'?", closest);
    }
    g_autofree char *all = g_strjoinv(", ", (char **)words);
    return *words != NULL ? g_strdup_printf("choose from %s", all) : g_strdup("there are none");
}
