#include "trace/sheet/decode.h"

#include "support/error.h"
#include "trace/input.h"

#include <string.h>
#include <unicode/ucnv.h>
#include <unistd.h>

enum { RAW_BYTES = 1 << 15, PIVOT_UNITS = 2048 };

struct TextStream {
    int descriptor;
    const char *encoding;
    UConverter *from;
    UConverter *to;
    const char *raw_at;
    const char *raw_end;
    bool drained;
    UChar *pivot_at;
    UChar *pivot_end;
    UChar pivot[PIVOT_UNITS];
    char raw[RAW_BYTES];
};

static bool read_raw(TextStream *stream) {
    size_t size = 0;
    while (size < RAW_BYTES && !stream->drained) {
        ssize_t got =
            TEMP_FAILURE_RETRY(read(stream->descriptor, stream->raw + size, RAW_BYTES - size));
        if (got < 0) {
            return false;
        }
        size += (size_t)got;
        stream->drained = got == 0;
    }
    stream->raw_at = stream->raw;
    stream->raw_end = stream->raw + size;
    return true;
}

static bool check_is_text(const TextStream *stream, const char *path, GError **error) {
    static const char workbook[] = "is a workbook or an archive, not text; save the sheet as text "
                                   "(CSV UTF-8, or Unicode Text) and give that file";
    static const char compressed[] = "is compressed; unpack it, or pipe it in as '-'";
    static const struct {
        const char *signature;
        const char *cause;
    } binaries[] = {
        {"PK\x03\x04", workbook},
        {"\xd0\xcf\x11\xe0\xa1\xb1", workbook},
        {"\x1f\x8b", compressed},
        {"\x28\xb5\x2f\xfd", compressed},
        {"\x89HDT", "is a trace file already, not text"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(binaries); i++) {
        size_t size = strlen(binaries[i].signature);
        if ((size_t)(stream->raw_end - stream->raw) >= size &&
            memcmp(stream->raw, binaries[i].signature, size) == 0) {
            return error_set(error, "%s %s", input_name(path), binaries[i].cause);
        }
    }
    return true;
}

static bool open_converters(TextStream *stream, GError **error) {
    UErrorCode status = U_ZERO_ERROR;
    int32_t mark_size = 0;
    const char *marked = ucnv_detectUnicodeSignature(
        stream->raw, (int32_t)(stream->raw_end - stream->raw), &mark_size, &status);
    stream->encoding = marked != NULL ? marked : stream->encoding;
    stream->raw_at += mark_size;
    stream->from = ucnv_open(stream->encoding, &status);
    stream->to = ucnv_open("UTF-8", &status);
    ucnv_setToUCallBack(stream->from, UCNV_TO_U_CALLBACK_STOP, NULL, NULL, NULL, &status);
    return U_SUCCESS(status) ||
           error_usage(error,
                       "--encoding '%s' is not known; some that are: utf-8, utf-16le, gbk, "
                       "shift-jis, windows-1252",
                       stream->encoding);
}

TextStream *text_stream_open(const char *path, const char *encoding, GError **error) {
    int descriptor = input_open(path, error);
    if (descriptor < 0) {
        return NULL;
    }
    TextStream *stream = g_new(TextStream, 1);
    memset(stream, 0, offsetof(TextStream, pivot));
    stream->descriptor = descriptor;
    stream->encoding = encoding != NULL ? encoding : "UTF-8";
    stream->pivot_at = stream->pivot_end = stream->pivot;
    if ((read_raw(stream) || error_errno(error, "cannot read %s", input_name(path))) &&
        check_is_text(stream, path, error) && open_converters(stream, error)) {
        return stream;
    }
    text_stream_close(stream);
    return NULL;
}

void text_stream_close(TextStream *stream) {
    ucnv_close(stream->from);
    ucnv_close(stream->to);
    close(stream->descriptor);
    g_free(stream);
}

TextStatus text_stream_read(TextStream *stream, char **at, const char *end) {
    for (;;) {
        char *start = *at;
        UErrorCode status = U_ZERO_ERROR;
        ucnv_convertEx(stream->to, stream->from, at, end, &stream->raw_at, stream->raw_end,
                       stream->pivot, &stream->pivot_at, &stream->pivot_end,
                       stream->pivot + PIVOT_UNITS, false, (UBool)stream->drained, &status);
        // No sheet holds a NUL, but unmarked UTF-16 read as UTF-8 does.
        char *nul = memchr(start, 0, (size_t)(*at - start));
        if (nul != NULL) {
            *at = nul;
            return TEXT_INVALID;
        }
        if (U_FAILURE(status)) {
            return status == U_BUFFER_OVERFLOW_ERROR ? TEXT_MORE : TEXT_INVALID;
        }
        if (stream->drained) {
            return TEXT_ENDED;
        }
        if (!read_raw(stream)) {
            return TEXT_FAILED;
        }
    }
}

const char *text_stream_encoding(const TextStream *stream) {
    return stream->encoding;
}

double text_stream_share_read(const TextStream *stream) {
    return input_share_read(stream->descriptor);
}
