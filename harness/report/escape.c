#include "report/escape.h"

#include "support/text.h"

#include <stdbool.h>
#include <string.h>

void escape_html(GString *out, const char *text) {
    g_autofree char *printable = text_printable(text);
    g_autofree char *escaped = g_markup_escape_text(printable, -1);
    g_string_append(out, escaped);
}

void escape_markdown(GString *out, const char *text) {
    g_autofree char *printable = text_printable(text);
    for (const char *at = printable; *at != '\0'; at++) {
        bool starts_list = at == printable && strchr("+-", *at) != NULL;
        if (starts_list || strchr("\\`*_[]<>&|~#$", *at) != NULL || g_str_has_prefix(at, "://")) {
            g_string_append_c(out, '\\');
        }
        g_string_append_c(out, *at);
    }
}

void escape_csv(GString *out, const char *text) {
    g_autofree char *printable = text_printable(text);
    g_autoptr(GString) cell = g_string_new(printable);
    char first = printable[strspn(printable, " ")];
    if (first != '\0' && strchr("=+-@", first) != NULL) {
        g_string_prepend_c(cell, '\'');
    }
    g_string_replace(cell, "\"", "\"\"", 0);
    const char *quote = strpbrk(cell->str, "\",;") != NULL ? "\"" : "";
    g_string_append_printf(out, "%s%s%s", quote, cell->str, quote);
}

// In double quotes, backticks run a shell; an octal escape is decoded too late for that.
void escape_gnuplot(GString *out, const char *text) {
    g_autofree char *printable = text_printable(text);
    g_autoptr(GString) safe = g_string_new(printable);
    // gnuplot copies these into its SVG, which XML forbids. U+200B is a space without width.
    g_string_replace(safe, "]]>", "]]\u200B>", 0);
    g_string_replace(safe, "&#", "&\u200B#", 0);
    g_string_replace(safe, "\xEF\xBF\xBE", " ", 0);
    g_string_replace(safe, "\xEF\xBF\xBF", " ", 0);
    g_string_append_c(out, '"');
    bool escaped = false;
    for (const char *at = safe->str; *at != '\0'; at++) {
        // An escape that starts with 0 would take in a fourth digit.
        escaped = strchr("\"'`\\@#{}$", *at) != NULL || (escaped && g_ascii_isdigit(*at));
        g_string_append_printf(out, escaped ? "\\%03o" : "%c", *at);
    }
    g_string_append_c(out, '"');
}
