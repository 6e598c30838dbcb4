// A text file of any encoding, as a stream of UTF-8.
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct TextStream TextStream;

typedef enum {
    TEXT_MORE,
    TEXT_ENDED,
    TEXT_INVALID, // the next bytes are not text in the encoding
    TEXT_FAILED,  // errno says why
} TextStatus;

// Refuses workbooks and other binary files by name. `encoding` is as in SheetOptions.
TextStream *text_stream_open(const char *path, const char *encoding, GError **error);
void text_stream_close(TextStream *stream);

// Writes from `*at` on and moves it. With TEXT_MORE it has reached `end`.
TextStatus text_stream_read(TextStream *stream, char **at, const char *end);
const char *text_stream_encoding(const TextStream *stream);
double text_stream_share_read(const TextStream *stream);
