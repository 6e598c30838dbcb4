#include "trace/text/stacks.h"

#include "trace/text/cell.h"

#include <inttypes.h>
#include <string.h>

struct StackSpeller {
    const Catalog *catalog;
    uint32_t *stack_numbers; // 0 until spelled out
    uint32_t *frame_numbers;
    uint32_t stacks;
    uint32_t frames;
    GString *text;
};

StackSpeller *stack_speller_new(const Catalog *catalog) {
    StackSpeller *speller = g_new(StackSpeller, 1);
    *speller = (StackSpeller){
        .catalog = catalog,
        .stack_numbers = g_new0(uint32_t, catalog_stack_count(catalog)),
        .frame_numbers = g_new0(uint32_t, catalog_location_count(catalog)),
        .text = g_string_new(NULL),
    };
    return speller;
}

void stack_speller_free(StackSpeller *speller) {
    g_free(speller->stack_numbers);
    g_free(speller->frame_numbers);
    g_string_free(speller->text, true);
    g_free(speller);
}

// Whether this byte of a name would be read as part of the notation, or be trimmed.
static bool is_misread(const char *name, const char *at) {
    bool first = at == name;
    bool last = at[1] == '\0';
    switch (*at) {
    case '%':
        return true;
    case '<':
    case '|':
        return first || at[-1] == ' ';
    case ' ':
        return first || last;
    case '?':
        return first && last;
    case ')':
        return last && !first && g_ascii_isdigit(at[-1]);
    case ']':
        return last && strstr(name, "+0x") != NULL;
    default:
        return g_ascii_iscntrl(*at);
    }
}

// `brackets` are those that enclose the name.
static void spell_name(StackSpeller *speller, uint32_t number, const char *brackets) {
    const char *name = catalog_name(speller->catalog, number);
    for (const char *at = name; *at != '\0'; at++) {
        if (is_misread(name, at) || strchr(brackets, *at) != NULL) {
            g_string_append_printf(speller->text, "%%%02X", (unsigned)*at);
        } else {
            g_string_append_c(speller->text, *at);
        }
    }
}

static void spell_location(StackSpeller *speller, Location location) {
    for (uint32_t i = 0; i < location.symbol_count; i++) {
        Symbol symbol = location.symbols[i];
        g_string_append(speller->text, i == 0 ? " " : " | ");
        g_string_append(speller->text, symbol.function == 0 ? "?" : "");
        spell_name(speller, symbol.function, "");
        if (symbol.file != 0 || symbol.line != 0) {
            g_string_append(speller->text, " (");
            spell_name(speller, symbol.file, "()");
            g_string_append_printf(speller->text, ":%u)", symbol.line);
        }
    }
    if (location.module != 0 || location.offset != 0 || location.symbol_count == 0) {
        g_string_append(speller->text, " [");
        spell_name(speller, location.module, "[]");
        g_string_append_printf(speller->text, "+0x%" PRIx64 "]", location.offset);
    }
}

static void spell_stack(StackSpeller *speller, uint32_t stack) {
    uint32_t locations[CATALOG_MAX_DEPTH];
    size_t depth = catalog_unfold_stack(speller->catalog, stack, locations);
    g_string_printf(speller->text, "#%u", speller->stack_numbers[stack]);
    for (size_t i = 0; i < depth; i++) {
        uint32_t *number = &speller->frame_numbers[locations[i]];
        bool is_new = *number == 0;
        *number = is_new ? ++speller->frames : *number;
        char digits[CELL_MAX_DIGITS];
        g_string_append(speller->text, i == 0 ? " @" : " < @");
        g_string_append_len(speller->text, digits, cell_write_number(digits, *number) - digits);
        if (is_new) {
            spell_location(speller, catalog_location(speller->catalog, locations[i]));
        }
    }
}

uint32_t stack_speller_number(StackSpeller *speller, uint32_t stack, const char **spelling) {
    *spelling = NULL;
    if (speller->stack_numbers[stack] == 0) {
        speller->stack_numbers[stack] = ++speller->stacks;
        spell_stack(speller, stack);
        *spelling = speller->text->str;
    }
    return speller->stack_numbers[stack];
}
