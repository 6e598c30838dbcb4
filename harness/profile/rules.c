#include "profile/rules.h"

struct Rules {
    char *text;
};

Rules *rules_read(const char *path, GError **error) {
    g_autofree char *text = NULL;
    return g_file_get_contents(path, &text, NULL, error) ? rules_parse(text, path, error) : NULL;
}

Rules *rules_parse(const char *text, G_GNUC_UNUSED const char *source_name,
                   G_GNUC_UNUSED GError **error) {
    Rules *rules = g_new0(Rules, 1);
    rules->text = g_strdup(text);
    return rules;
}

void rules_free(Rules *rules) {
    g_free(rules->text);
    g_free(rules);
}
