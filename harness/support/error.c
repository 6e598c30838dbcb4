#include "support/error.h"

#include "support/progress.h"
#include "support/text.h"

#include <errno.h>
#include <stdio.h>

bool error_set(GError **error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(HEAPDUEL_ERROR, ERROR_FAILED, format, arguments));
    va_end(arguments);
    return false;
}

bool error_usage(GError **error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(HEAPDUEL_ERROR, ERROR_USAGE, format, arguments));
    va_end(arguments);
    return false;
}

bool error_errno(GError **error, const char *format, ...) {
    const char *cause = g_strerror(errno);
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *place = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return error_set(error, "%s: %s", place, cause);
}

void notice(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *line = text_printable(message);
    progress_clear();
    fprintf(stderr, "heapduel: %s\n", line);
}
