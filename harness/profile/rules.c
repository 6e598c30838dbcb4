#include "profile/rule.h"

#include "support/error.h"
#include "support/text.h"
#include "trace/input.h"
#include "trace/sheet/decode.h"

#include <fnmatch.h>
#include <math.h>
#include <string.h>

enum { FORMAT = 1, MAX_FILE_BYTES = 1 << 20 };

static const char *const test_words[] = {"function", "prefix", "path", "module", "declared", NULL};

typedef struct {
    Rules *rules;
    unsigned line;
    char **next; // the words still to read
    GError **error;
} Parser;

#define FAIL(parser, ...)                                                                          \
    input_error((parser)->error, (parser)->rules->source, (parser)->line, __VA_ARGS__)

bool pattern_matches(const char *pattern, const char *text) {
    size_t plain = strcspn(pattern, "*?[\\");
    return strncmp(pattern, text, plain) == 0 &&
           (pattern[plain] == '\0' ? text[plain] == '\0' : fnmatch(pattern, text, 0) == 0);
}

char *pattern_literal(const char *text) {
    GString *pattern = g_string_new(NULL);
    for (; *text != '\0'; text++) {
        if (strchr("*?[\\", *text) != NULL) {
            g_string_append_c(pattern, '\\');
        }
        g_string_append_c(pattern, *text);
    }
    return g_string_free(pattern, false);
}

void rule_write_word(GString *text, const char *word) {
    g_autofree char *quoted = strpbrk(word, " \t\"'\\#") != NULL ? g_shell_quote(word) : NULL;
    g_string_append_printf(text, " %s", quoted != NULL ? quoted : word);
}

void rule_write_subsystem(GString *text, const Rule *rule) {
    g_string_append(text, "subsystem");
    rule_write_word(text, rule->name);
    for (const Test *test = rule->tests; test < rule->tests + rule->test_count; test++) {
        g_string_append_printf(text, "  %s%s", test->under ? "under " : "", test_words[test->kind]);
        rule_write_word(text, test->pattern);
    }
    g_string_append_c(text, '\n');
}

static const char *take_word(Parser *parser, const char *what) {
    if (*parser->next == NULL || **parser->next == '\0') {
        FAIL(parser, "%s must follow '%s'", what,
             input_excerpt(parser->next[-1], strlen(parser->next[-1])).text);
        return NULL;
    }
    return g_string_chunk_insert(parser->rules->words, *parser->next++);
}

static bool skip_keyword(Parser *parser, const char *keyword) {
    bool found = *parser->next != NULL && g_ascii_strcasecmp(*parser->next, keyword) == 0;
    parser->next += found;
    return found;
}

// The next word's place among `keywords`, or -1 with an error.
static int take_keyword(Parser *parser, const char *what, const char *const *keywords) {
    for (int i = 0; keywords[i] != NULL; i++) {
        if (skip_keyword(parser, keywords[i])) {
            return i;
        }
    }
    const char *word = take_word(parser, what);
    if (word != NULL) {
        Excerpt shown = input_excerpt(word, strlen(word));
        g_autofree char *hint = text_suggestion(shown.text, keywords);
        FAIL(parser, "'%s' is not %s; %s", shown.text, what, hint);
    }
    return -1;
}

static bool take_number(Parser *parser, bool whole, double *number) {
    const char *word = take_word(parser, "a number");
    if (word == NULL) {
        return false;
    }
    char *end = NULL;
    *number = g_ascii_strtod(word, &end);
    bool fits = whole ? *number >= 1 && word[strspn(word, "0123456789")] == '\0' : *number >= 0;
    return (*end == '\0' && fits && isfinite(*number)) ||
           FAIL(parser, "'%s' is not %s", input_excerpt(word, strlen(word)).text,
                whole ? "a whole number from 1 up" : "a number such as 2.5");
}

static bool add_rule(Parser *parser, Rule rule) {
    rule.line = parser->line;
    g_array_append_val(parser->rules->list, rule);
    return true;
}

static bool add_with_tests(Parser *parser, Rule rule) {
    do {
        if (rule.test_count == RULE_MAX_TESTS) {
            return FAIL(parser, "a rule can have at most %d tests", RULE_MAX_TESTS);
        }
        bool under = skip_keyword(parser, "under");
        int kind = take_keyword(parser, "a test", test_words);
        const char *pattern = kind >= 0 ? take_word(parser, "a pattern") : NULL;
        if (pattern == NULL) {
            return false;
        }
        rule.tests[rule.test_count++] = (Test){(TestKind)kind, under, pattern};
    } while (*parser->next != NULL);
    return add_rule(parser, rule);
}

static bool read_subsystem(Parser *parser) {
    const char *name = take_word(parser, "a name");
    return name != NULL && add_with_tests(parser, (Rule){.kind = RULE_SUBSYSTEM, .name = name});
}

static bool read_ignore(Parser *parser) {
    static const char *const units[] = {"level", "frame", "second", NULL};
    if (!skip_keyword(parser, "before")) {
        return add_with_tests(parser, (Rule){.kind = RULE_IGNORE});
    }
    Start *start = &parser->rules->start;
    if (start->unit != START_AT_ONCE) {
        return FAIL(parser, "line %u already says where to start", start->line);
    }
    int unit = take_keyword(parser, "a unit", units);
    *start = (Start){.unit = (StartUnit)(unit + 1), .line = parser->line};
    return unit >= 0 && take_number(parser, start->unit != START_AT_SECOND, &start->number);
}

static bool read_lifetime(Parser *parser) {
    static const char *const lifetimes[] = {"global", "level", "temp", NULL};
    const char *name = take_word(parser, "a subsystem");
    int lifetime = name != NULL ? take_keyword(parser, "a lifetime", lifetimes) : -1;
    return lifetime >= 0 && add_rule(parser, (Rule){.kind = RULE_LIFETIME,
                                                    .name = name,
                                                    .lifetime = (Lifetime)(lifetime + 1)});
}

static bool read_functions(Parser *parser, RuleKind kind) {
    do {
        const char *name = take_word(parser, "a function");
        if (name == NULL) {
            return false;
        }
        add_rule(parser, (Rule){.kind = kind, .name = name});
    } while (*parser->next != NULL);
    return true;
}

static bool read_wrapper(Parser *parser) {
    return read_functions(parser, RULE_WRAPPER);
}

static bool read_owner(Parser *parser) {
    return read_functions(parser, RULE_OWNER);
}

static bool read_defaults(Parser *parser) {
    int setting = take_keyword(parser, "a setting", (const char *const[]){"on", "off", NULL});
    parser->rules->defaults_off = setting == 1;
    return setting >= 0;
}

static bool read_format(Parser *parser) {
    double format = 0;
    return take_number(parser, true, &format) &&
           (format <= FORMAT ||
            FAIL(parser, "these rules have format %g and need a newer heapduel; this one reads %d",
                 format, FORMAT));
}

static bool read_line(Parser *parser, const char *line) {
    static const char *const verbs[] = {"subsystem", "ignore",   "lifetime", "wrapper",
                                        "owner",     "defaults", "format",   NULL};
    static bool (*const readers[])(Parser *) = {read_subsystem, read_ignore, read_lifetime,
                                                read_wrapper,   read_owner,  read_defaults,
                                                read_format};
    if (line[0] == '\0' || line[0] == '#') {
        return true;
    }
    g_auto(GStrv) words = NULL;
    if (!g_shell_parse_argv(line, NULL, &words, NULL) || words[0][0] == '\0') {
        return FAIL(parser, "a quote is empty or not closed, or the line ends in a backslash");
    }
    parser->next = words;
    int verb = take_keyword(parser, "a rule", verbs);
    return verb >= 0 && readers[verb](parser) &&
           (*parser->next == NULL ||
            FAIL(parser, "'%s' is one word too many; put quotes around a name with spaces",
                 input_excerpt(*parser->next, strlen(*parser->next)).text));
}

Rules *rules_parse(const char *text, const char *source_name, GError **error) {
    g_autoptr(Rules) rules = g_new0(Rules, 1);
    rules->source = g_strdup(source_name);
    rules->text = g_string_new(NULL);
    rules->list = g_array_new(false, false, sizeof(Rule));
    rules->words = g_string_chunk_new(1024);
    Parser parser = {.rules = rules, .error = error};
    while (*text != '\0') {
        size_t length = strcspn(text, "\r\n");
        g_autofree char *line = g_strstrip(g_strndup(text, length));
        text += length;
        text += g_str_has_prefix(text, "\r\n") ? 2 : *text != '\0';
        parser.line++;
        if (!read_line(&parser, line)) {
            return NULL;
        }
        g_string_append_printf(rules->text, "%s\n", line);
    }
    return g_steal_pointer(&rules);
}

Rules *rules_read(const char *path, GError **error) {
    TextStream *stream = text_stream_open(path, NULL, error);
    if (stream == NULL) {
        return NULL;
    }
    g_autofree char *text = g_malloc0(MAX_FILE_BYTES + 1);
    char *end = text;
    TextStatus status = text_stream_read(stream, &end, text + MAX_FILE_BYTES);
    *end = '\0';
    Rules *rules = NULL;
    if (status == TEXT_FAILED) {
        error_errno(error, "cannot read %s", path);
    } else if (status == TEXT_MORE) {
        error_set(error, "%s is over 1 MiB, the limit for a rules file", path);
    } else if (status == TEXT_INVALID || text + strlen(text) != end) {
        uint64_t line = 1;
        for (const char *at = text; *at != '\0'; at++) {
            line += *at == '\n';
        }
        input_error(error, path, line, "this is not %s text; save the file as UTF-8",
                    text_stream_encoding(stream));
    } else {
        rules = rules_parse(text, path, error);
    }
    text_stream_close(stream);
    return rules;
}

void rules_free(Rules *rules) {
    g_free(rules->source);
    g_string_free(rules->text, true);
    g_array_unref(rules->list);
    g_string_chunk_free(rules->words);
    g_free(rules);
}
