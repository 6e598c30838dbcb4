// Text for people: sizes, times and names.
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

// Returned by value, so that `text_bytes(n).text` can be an argument of printf.
typedef struct {
    char text[32];
} ShortText;

ShortText text_bytes(double bytes);          // "1.50 MiB"
ShortText text_duration(double nanoseconds); // "12.3 ms"
ShortText text_count(uint64_t count);        // "1,234,567"
ShortText text_percent(double share);        // "42%"; only exactly 0 and 1 give "0%" and "100%"

// Reads "4096", "64MiB", "1.5 g" or "10MB", in any letter case. K, M, G and T alone are binary.
bool text_parse_bytes(const char *text, uint64_t *bytes);

// A copy that is safe on a terminal: valid UTF-8, with control characters made spaces.
char *text_printable(const char *text);

// The word among `words` (NULL-terminated) that `typed` is probably a slip for, or NULL.
const char *text_closest(const char *typed, const char *const *words);
// "did you mean 'x'?", or else the words to choose from. The caller frees it.
char *text_suggestion(const char *typed, const char *const *words);
