#include "trace/input.h"

#include "support/error.h"
#include "support/text.h"

#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { EXCERPT_BYTES = 60 };

const char *input_name(const char *path) {
    return strcmp(path, "-") == 0 ? "standard input" : path;
}

int input_open(const char *path, GError **error) {
    int descriptor = strcmp(path, "-") == 0 ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        error_errno(error, "cannot open %s", input_name(path));
    }
    return descriptor;
}

double input_share_read(int descriptor) {
    struct stat status;
    if (fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size == 0) {
        return 0;
    }
    return (double)lseek(descriptor, 0, SEEK_CUR) / (double)status.st_size;
}

bool input_error(GError **error, const char *path, uint64_t line, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return error_set(error, "%s, line %" PRIu64 ": %s", input_name(path), line, cause);
}

Excerpt input_excerpt(const char *text, size_t size) {
    g_autofree char *start = g_strndup(text, MIN(size, EXCERPT_BYTES));
    g_autofree char *printable = text_printable(start);
    Excerpt excerpt;
    g_snprintf(excerpt.text, sizeof excerpt.text, "%s%s", printable,
               size > EXCERPT_BYTES ? "..." : "");
    return excerpt;
}
