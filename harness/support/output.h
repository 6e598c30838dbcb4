// An output file that appears whole or not at all: an earlier file of that name stays untouched
// until output_commit. A device or pipe, such as /dev/stdout, is written directly.
#pragma once

#include <glib.h>
#include <jansson.h>
#include <stdbool.h>

typedef struct Output Output;

// Fails if `path` is the same file as one of the `inputs`, which are NULL-terminated.
bool output_spares(const char *path, char *const *inputs, GError **error);

// Open it before long work, so that a bad path is reported at once.
Output *output_open(const char *path, GError **error);
int output_descriptor(const Output *output);
bool output_write(Output *output, const void *bytes, size_t size, GError **error);
bool output_write_json(Output *output, const json_t *json, GError **error);
// Gives the file another name, in the same folder, to be committed under.
void output_rename(Output *output, const char *path);
bool output_commit(Output *output, GError **error);
// Discards the file unless it was committed. So does the end of the program by a signal.
void output_close(Output *output);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Output, output_close)

// A nameless file in the temporary folder, or -1.
int scratch_file_open(GError **error);

// Writes all of `bytes` to a descriptor; false leaves the cause in errno.
bool write_fully(int descriptor, const void *bytes, size_t size);
