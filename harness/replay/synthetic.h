// Made-up contents for blocks and strings, since a trace holds none.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// `length` bytes, none of them NUL. Strings of one length differ whenever their ordinals do, as far
// as that length has room for them.
void synthetic_text(char *text, size_t length, uint32_t ordinal);
bool synthetic_text_matches(const char *text, size_t length, uint32_t ordinal);
