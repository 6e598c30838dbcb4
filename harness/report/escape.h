// Appends users' text so that it stays text. Characters that cannot be shown become spaces.
#pragma once

#include <glib.h>

void escape_html(GString *out, const char *text); // also inside a quoted attribute
void escape_markdown(GString *out, const char *text);
void escape_csv(GString *out, const char *text);     // a whole cell, never a formula
void escape_gnuplot(GString *out, const char *text); // a whole string, with its quotes
