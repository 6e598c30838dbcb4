#include "profile/names.h"

#include <glib.h>
#include <stdbool.h>
#include <string.h>

// Behind the bracket that closes the one at `at`.
static const char *skip_brackets(const char *at) {
    int depth = 0;
    do {
        depth += (strchr("<([", *at) != NULL) - (strchr(">)]", *at) != NULL);
        at++;
    } while (depth > 0 && *at != '\0');
    return at;
}

static bool is_operator(const char *at, const GString *before) {
    return g_str_has_prefix(at, "operator") && !g_ascii_isalnum(at[8]) && at[8] != '_' &&
           (before->len == 0 || before->str[before->len - 1] == ':');
}

char *name_bare(const char *demangled) {
    static const char anonymous[] = "(anonymous namespace)::";
    GString *name = g_string_new(NULL);
    for (const char *at = demangled; *at != '\0';) {
        if (g_str_has_prefix(at, anonymous)) {
            at += strlen(anonymous);
        } else if (is_operator(at, name)) {
            size_t length = g_str_has_prefix(at, "operator()") ? 10 : strcspn(at, "(");
            g_string_append_len(name, at, (gssize)length);
            break;
        } else if (*at == '<' || *at == '[' ||
                   (*at == '(' && g_str_has_suffix(name->str, "decltype "))) {
            at = skip_brackets(at);
        } else if (*at == '(' || *at == '{') {
            break;
        } else if (*at == ' ' && strcmp(name->str, "decltype") != 0) { // behind a return type
            g_string_truncate(name, 0);
            at++;
        } else {
            g_string_append_c(name, *at++);
        }
    }
    if (name->len == 0) {
        g_string_assign(name, demangled);
    }
    return g_string_free(name, false);
}

static bool is_letter(char c) {
    return g_ascii_isalnum(c) || (unsigned char)c >= 0x80;
}

size_t name_word_end(const char *name, size_t from) {
    size_t at = from;
    while (name[at] != '\0' && !is_letter(name[at])) {
        at++;
    }
    while (is_letter(name[at])) {
        at++;
        if (g_ascii_isupper(name[at]) && !g_ascii_isupper(name[at - 1])) {
            break;
        }
    }
    return at;
}

char *name_module_stem(const char *module) {
    const char *suffix = strstr(module, ".so");
    size_t length = suffix != NULL ? (size_t)(suffix - module) : strlen(module);
    for (size_t at = 1; at < length; at++) {
        if (module[at] == '-' && g_ascii_isdigit(module[at + 1])) {
            length = at;
        }
    }
    return g_strndup(module, length);
}
