// Every failure is a GError whose message a user can act on: the file, the place and the cause.
#pragma once

#include <glib.h>
#include <stdbool.h>

#define HEAPDUEL_ERROR (g_quark_from_static_string("heapduel"))

// The codes are the program's exit statuses.
enum { ERROR_FAILED = 1, ERROR_USAGE = 2 };

// Each sets `error` and returns false.
bool error_set(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);
bool error_usage(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);
// Appends ": " and the text of errno.
bool error_errno(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);

// One line on standard error, behind "heapduel: ".
void notice(const char *format, ...) G_GNUC_PRINTF(1, 2);
