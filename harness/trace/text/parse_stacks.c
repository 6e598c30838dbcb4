#include "trace/text/stacks.h"

#include "trace/id_map.h"
#include "trace/text/cell.h"

#include <string.h>
#include <xxhash.h>

// Each map gives a catalog number plus 1.
struct StackParser {
    Catalog *catalog;
    IdMap numbered_stacks;
    IdMap numbered_frames;
    IdMap plain_stacks; // by the hash of the text, as are the next two
    IdMap frames;
    IdMap names;
};

StackParser *stack_parser_new(Catalog *catalog) {
    StackParser *parser = g_new(StackParser, 1);
    parser->catalog = catalog;
    id_map_init(&parser->numbered_stacks);
    id_map_init(&parser->numbered_frames);
    id_map_init(&parser->plain_stacks);
    id_map_init(&parser->frames);
    id_map_init(&parser->names);
    return parser;
}

void stack_parser_free(StackParser *parser) {
    id_map_destroy(&parser->numbered_stacks);
    id_map_destroy(&parser->numbered_frames);
    id_map_destroy(&parser->plain_stacks);
    id_map_destroy(&parser->frames);
    id_map_destroy(&parser->names);
    g_free(parser);
}

static bool recall(const IdMap *map, uint64_t key, uint32_t *number) {
    uint64_t value = id_map_find(map, key)->value;
    *number = (uint32_t)(value - 1);
    return value != 0;
}

static void remember(IdMap *map, uint64_t key, uint32_t number) {
    IdEntry *entry = id_map_find(map, key);
    if (entry->value == 0) {
        id_map_fill(map, entry, key, (uint64_t)number + 1);
    } else {
        entry->value = (uint64_t)number + 1;
    }
}

uint32_t stack_parser_name(StackParser *parser, Cell name) {
    if (name.size == 0) {
        return 0;
    }
    uint64_t hash = XXH3_64bits(name.text, name.size);
    uint32_t number = 0;
    if (!recall(&parser->names, hash, &number)) {
        g_autofree char *text = g_strndup(name.text, name.size);
        number = catalog_add_name(parser->catalog, text);
        remember(&parser->names, hash, number);
    }
    return number;
}

static uint32_t read_name(StackParser *parser, Cell name, bool escaped) {
    g_autofree char *text =
        escaped ? g_uri_unescape_segment(name.text, name.text + name.size, NULL) : NULL;
    return text != NULL ? catalog_add_name(parser->catalog, text) : stack_parser_name(parser, name);
}

static Cell between(const char *start, const char *end) {
    return cell_trim((Cell){start, (size_t)(end - start)});
}

// Takes the text up to `separator` off the front of `rest`.
static Cell take_piece(Cell *rest, const char *separator) {
    const char *end = rest->text + rest->size;
    const char *found = memmem(rest->text, rest->size, separator, strlen(separator));
    Cell piece = between(rest->text, found != NULL ? found : end);
    *rest = between(found != NULL ? found + strlen(separator) : end, end);
    return piece;
}

// Takes "#12" or "@12" off the front.
static bool take_number(Cell *rest, char sign, uint64_t *number) {
    if (rest->size == 0 || rest->text[0] != sign) {
        return false;
    }
    size_t size = 1;
    while (size < rest->size && rest->text[size] != ' ') {
        size++;
    }
    if (!cell_digits((Cell){rest->text + 1, size - 1}, 10, number)) {
        return false;
    }
    *rest = between(rest->text + size, rest->text + rest->size);
    return true;
}

// Takes "(name:12)" or "[name+0x1f]" off the end.
static bool take_place(Cell *rest, const char brackets[2], char separator, Cell *name,
                       uint64_t *number) {
    if (rest->size == 0 || rest->text[rest->size - 1] != brackets[1]) {
        return false;
    }
    const char *closing = rest->text + rest->size - 1;
    const char *opening = closing;
    size_t depth = 1;
    while (depth > 0 && opening > rest->text) {
        opening--;
        depth = depth + (*opening == brackets[1]) - (*opening == brackets[0]);
    }
    const char *middle = memrchr(opening, separator, (size_t)(closing - opening));
    if (depth > 0 || middle == NULL || (opening > rest->text && opening[-1] != ' ')) {
        return false;
    }
    Cell digits = {middle + 1, (size_t)(closing - middle - 1)};
    bool is_decimal = cell_digits(digits, 10, number);
    if (separator == ':' ? !is_decimal : is_decimal || !cell_number(digits, number)) {
        return false;
    }
    *name = between(opening + 1, middle);
    *rest = between(rest->text, opening);
    return true;
}

static Symbol read_symbol(StackParser *parser, Cell text, bool escaped) {
    Symbol symbol = {0};
    Cell file;
    uint64_t line = 0;
    if (take_place(&text, "()", ':', &file, &line)) {
        symbol.file = read_name(parser, file, escaped);
        symbol.line = (uint32_t)line;
    }
    if (text.size != 1 || text.text[0] != '?') {
        symbol.function = read_name(parser, text, escaped);
    }
    return symbol;
}

static uint32_t add_location(StackParser *parser, Cell text, bool escaped) {
    Cell module = {"", 0};
    uint64_t offset = 0;
    bool placed = take_place(&text, "[]", '+', &module, &offset);
    uint32_t location = catalog_add_location(parser->catalog, read_name(parser, module, escaped),
                                             placed ? offset : 0);
    Symbol symbols[CATALOG_MAX_SYMBOLS];
    uint32_t count = 0;
    while (text.size > 0 && count < CATALOG_MAX_SYMBOLS) {
        symbols[count++] = read_symbol(parser, take_piece(&text, " | "), escaped);
    }
    catalog_set_symbols(parser->catalog, location, symbols, count);
    return location;
}

static bool read_frame(StackParser *parser, Cell whole, bool in_numbered_stack,
                       uint32_t *location) {
    Cell text = whole;
    uint64_t number = 0;
    bool numbered = in_numbered_stack && take_number(&text, '@', &number);
    if (numbered && text.size == 0) {
        return recall(&parser->numbered_frames, number, location);
    }
    uint64_t hash = XXH3_64bits(whole.text, whole.size);
    if (!recall(&parser->frames, hash, location)) {
        *location = add_location(parser, text, in_numbered_stack);
        remember(&parser->frames, hash, *location);
    }
    if (numbered) {
        remember(&parser->numbered_frames, number, *location);
    }
    return true;
}

bool stack_parser_read(StackParser *parser, Cell text, uint32_t *stack) {
    uint64_t key = 0;
    bool numbered = take_number(&text, '#', &key);
    if (numbered && text.size == 0) {
        return recall(&parser->numbered_stacks, key, stack);
    }
    if (!numbered) {
        key = XXH3_64bits(text.text, text.size);
        if (recall(&parser->plain_stacks, key, stack)) {
            return true;
        }
    }
    *stack = 0;
    for (size_t depth = 0; text.size > 0 && depth < CATALOG_MAX_DEPTH; depth++) {
        uint32_t location = 0;
        if (!read_frame(parser, take_piece(&text, " < "), numbered, &location)) {
            return false;
        }
        *stack = catalog_add_stack(parser->catalog, (Stack){*stack, location});
    }
    remember(numbered ? &parser->numbered_stacks : &parser->plain_stacks, key, *stack);
    return true;
}
