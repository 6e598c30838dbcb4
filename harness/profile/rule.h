// Rules as attribution sees them.
#pragma once

#include "profile/rules.h"
#include "trace/event.h"

typedef enum { TEST_FUNCTION, TEST_PREFIX, TEST_PATH, TEST_MODULE, TEST_DECLARED } TestKind;

typedef struct {
    TestKind kind;
    bool under; // any frame may pass it, not only the origin
    const char *pattern;
} Test;

typedef enum { RULE_SUBSYSTEM, RULE_IGNORE, RULE_LIFETIME, RULE_WRAPPER, RULE_OWNER } RuleKind;

enum { RULE_MAX_TESTS = 8 };

typedef struct {
    RuleKind kind;
    unsigned line;
    const char *name; // a subsystem; for a lifetime, wrapper or owner, a pattern
    Lifetime lifetime;
    unsigned test_count;
    Test tests[RULE_MAX_TESTS];
} Rule;

typedef enum { START_AT_ONCE, START_AT_LEVEL, START_AT_FRAME, START_AT_SECOND } StartUnit;

// Blocks requested before this point are left out.
typedef struct {
    StartUnit unit;
    double number; // levels and frames count from 1
    unsigned line;
} Start;

struct Rules {
    char *source;
    GString *text; // each line ended by "\n"
    GArray *list;  // Rule, in the file's order
    Start start;
    bool defaults_off;
    GStringChunk *words;
};

bool pattern_matches(const char *pattern, const char *text);
// The pattern that matches only `text`.
char *pattern_literal(const char *text);

// Appends a space and the word, in quotes if it needs them.
void rule_write_word(GString *text, const char *word);
void rule_write_subsystem(GString *text, const Rule *rule);
