// A rules file: which calls form which subsystem, and what is left out. See docs/subsystems.md.
#pragma once

#include <glib.h>

typedef struct Rules Rules;

Rules *rules_read(const char *path, GError **error);
// `source_name` is what messages call the text.
Rules *rules_parse(const char *text, const char *source_name, GError **error);
void rules_free(Rules *rules);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Rules, rules_free)
