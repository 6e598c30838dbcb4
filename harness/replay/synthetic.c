#include "replay/synthetic.h"

// The ordinal's digits in base 255 come first, then filler that depends on them.
static char next_byte(uint64_t *digits, uint64_t *filler) {
    unsigned digit = (unsigned)((*digits + (*filler >> 40)) % 255);
    *filler = (*filler + digit + 1) * 6364136223846793005U;
    *digits /= 255;
    return (char)(1 + digit);
}

void synthetic_text(char *text, size_t length, uint32_t ordinal) {
    uint64_t digits = ordinal;
    uint64_t filler = 0;
    for (size_t i = 0; i < length; i++) {
        text[i] = next_byte(&digits, &filler);
    }
}

bool synthetic_text_matches(const char *text, size_t length, uint32_t ordinal) {
    uint64_t digits = ordinal;
    uint64_t filler = 0;
    for (size_t i = 0; i < length; i++) {
        if (text[i] != next_byte(&digits, &filler)) {
            return false;
        }
    }
    return true;
}
