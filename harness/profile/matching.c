// Which calls pass a rule's tests.
#include "profile/calls.h"

#include "profile/names.h"

#include <string.h>

typedef enum { UNTRIED, FAILS, PASSES } Verdict;

static bool has_prefix(const char *name, const char *prefix) {
    size_t length = strlen(prefix);
    return strncmp(name, prefix, length) == 0 &&
           (!g_ascii_isalnum(prefix[length - 1]) || name_word_end(name, length - 1) == length);
}

// The pattern may match any run of whole folders and the file's name.
static bool path_matches(const char *pattern, const char *path) {
    g_autofree char *inside =
        g_strconcat(pattern, g_str_has_suffix(pattern, "/") ? "*" : "/*", NULL);
    for (const char *at = path; *at != '\0'; at++) {
        if ((at == path || at[-1] == '/') &&
            (pattern_matches(pattern, at) || pattern_matches(inside, at))) {
            return true;
        }
    }
    return false;
}

static bool function_passes(const Function *function, const Test *test) {
    switch (test->kind) {
    case TEST_FUNCTION:
        return pattern_matches(test->pattern, function->name);
    case TEST_PREFIX:
        return function->named && has_prefix(function->name, test->pattern);
    case TEST_PATH:
        return function->path[0] != '\0' && path_matches(test->pattern, function->path);
    default:
        return pattern_matches(test->pattern, function->module) ||
               pattern_matches(test->pattern, function->module_stem);
    }
}

// `verdicts` remembers the test's answer for each function.
static bool call_passes(const Calls *calls, const Call *call, const Test *test, uint8_t *verdicts) {
    if (test->kind == TEST_DECLARED) {
        return call->declared != NULL && pattern_matches(test->pattern, call->declared);
    }
    uint32_t end = test->under ? call->depth : MIN(call->origin + 1, call->depth);
    for (uint32_t at = test->under ? 0 : call->origin; at < end; at++) {
        uint32_t number = calls_frame(calls, call, at)->function;
        if (verdicts[number] == UNTRIED) {
            verdicts[number] =
                function_passes(calls_function(calls, number), test) ? PASSES : FAILS;
        }
        if (verdicts[number] == PASSES) {
            return true;
        }
    }
    return false;
}

GPtrArray *calls_take(const Calls *calls, GPtrArray *open, const Rule *rule) {
    size_t functions = calls->functions->len;
    g_autofree uint8_t *verdicts = g_malloc0(functions * rule->test_count + 1);
    bool takes_declared = rule->kind == RULE_IGNORE;
    for (unsigned t = 0; t < rule->test_count; t++) {
        takes_declared |= rule->tests[t].kind == TEST_DECLARED;
    }
    GPtrArray *taken = g_ptr_array_new();
    guint left = 0;
    for (guint i = 0; i < open->len; i++) {
        Call *call = open->pdata[i];
        bool passes = call->declared == NULL || takes_declared;
        for (unsigned t = 0; t < rule->test_count && passes; t++) {
            passes = call_passes(calls, call, &rule->tests[t], verdicts + t * functions);
        }
        if (passes) {
            g_ptr_array_add(taken, call);
        } else {
            open->pdata[left++] = call;
        }
    }
    g_ptr_array_set_size(open, (int)left);
    return taken;
}
