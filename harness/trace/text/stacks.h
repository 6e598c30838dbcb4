// Call stacks in the `site` column, the innermost frame first:
//
//     spawn (bullet.c:42) | fire (gun.c:7) [game+0x1f20] < main
//
// " < " parts frames and " | " the functions inlined into one; every piece of a frame is optional.
// A stack that starts with "#N " is numbered, and from then on "#N" alone stands for it. Only
// within such a stack, "@N" does the same for frames, and %XX in a name stands for that byte.
#pragma once

#include "trace/catalog.h"
#include "trace/sheet.h"

typedef struct StackSpeller StackSpeller;

StackSpeller *stack_speller_new(const Catalog *catalog);
void stack_speller_free(StackSpeller *speller);
// Gives the number that stands for `stack`, which is not 0. On the stack's first use, `spelling`
// is the text that says so, valid until the next call; afterwards it is NULL.
uint32_t stack_speller_number(StackSpeller *speller, uint32_t stack, const char **spelling);

typedef struct StackParser StackParser;

StackParser *stack_parser_new(Catalog *catalog);
void stack_parser_free(StackParser *parser);
// Adds the stack to the catalog. False if the text uses a number that was never spelled out.
bool stack_parser_read(StackParser *parser, Cell text, uint32_t *stack);
// The catalog's number for a name.
uint32_t stack_parser_name(StackParser *parser, Cell name);
