// A file that a user names for reading, where "-" is standard input.
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

// The name for messages.
const char *input_name(const char *path);
// Returns a descriptor for the caller to close, or -1.
int input_open(const char *path, GError **error);
// From 0 to 1; 0 for a pipe.
double input_share_read(int descriptor);
// Sets `error` to "NAME, line N: ..." and returns false.
bool input_error(GError **error, const char *path, uint64_t line, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

// The start of a user's text, safe to show in a message.
typedef struct {
    char text[200];
} Excerpt;

Excerpt input_excerpt(const char *text, size_t size);
