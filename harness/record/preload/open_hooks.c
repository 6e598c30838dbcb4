// Tells the collector of each regular file that the game opens.
#include "record/preload/allocator.h"

#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#define PLAIN(X) X(open) X(open64)
#define RELATIVE(X) X(openat) X(openat64)
#define FORTIFIED(X) X(__open_2) X(__open64_2)
#define FORTIFIED_RELATIVE(X) X(__openat_2) X(__openat64_2)
#define STREAM(X) X(fopen) X(fopen64)
#define ALL(X) PLAIN(X) RELATIVE(X) FORTIFIED(X) FORTIFIED_RELATIVE(X) STREAM(X)

#define AS_POINTER(name) static void (*next_##name)(void);
#define AS_LOOKUP(name) find_next(&next_##name, #name);
ALL(AS_POINTER)

// At once, because a later dlsym would clear the game's dlerror, and is unsafe in a signal handler.
__attribute__((constructor)) static void resolve(void){ALL(AS_LOOKUP)}

// An allocator may open a file while it sets itself up, which is no time to connect.
ALWAYS_INLINE void note_open(int descriptor, const char *path, bool writes) {
    if (descriptor < 0 || recorder.channel == NULL || !recorder_enter()) {
        return;
    }
    Detour detour = detour_begin();
    struct stat status;
    if (fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode)) {
        uint64_t identity = status.st_ino ^ status.st_dev * UINT64_C(0x9e3779b97f4a7c15);
        uint32_t stack = recorder.channel->wants_open_stacks ? stack_identify(HOOK_FRAME()) : 0;
        ring_send(RECORD_OPEN, identity, writes ? OPENED_TO_WRITE : (uint64_t)status.st_size, stack,
                  path, strnlen(path, MAX_PATH));
    }
    detour_end(detour);
    recorder_leave();
}

static bool flags_write(int flags) {
    return (flags & O_ACCMODE) == O_WRONLY || (flags & (O_TRUNC | O_APPEND | O_EXCL)) != 0 ||
           (flags & O_TMPFILE) == O_TMPFILE;
}

ALWAYS_INLINE int noted(int descriptor, const char *path, int flags) {
    note_open((flags & O_PATH) != 0 ? -1 : descriptor, path, flags_write(flags));
    return descriptor;
}

ALWAYS_INLINE FILE *noted_stream(FILE *stream, const char *path, const char *mode) {
    if (stream != NULL) {
        note_open(fileno(stream), path, mode[0] != 'r');
    }
    return stream;
}

// The hooks get their names from the assembler, since libc's headers may rename or wrap them.
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and parameter lists
#define HOOK(type, name, parameters)                                                               \
    EXPORT type hook_##name parameters __asm__(#name);                                             \
    type hook_##name parameters
#define NEXT(name)                                                                                 \
    (next_##name == NULL ? resolve() : (void)0, (__typeof__(&hook_##name))next_##name)
// NOLINTEND(bugprone-macro-parentheses)

#define READ_MODE(mode, flags)                                                                     \
    va_list rest;                                                                                  \
    va_start(rest, flags);                                                                         \
    mode_t mode = __OPEN_NEEDS_MODE(flags) ? va_arg(rest, mode_t) : 0;                             \
    va_end(rest)

#define DEFINE_PLAIN(name)                                                                         \
    HOOK(int, name, (const char *path, int flags, ...)) {                                          \
        READ_MODE(mode, flags);                                                                    \
        return noted(NEXT(name)(path, flags, mode), path, flags);                                  \
    }
#define DEFINE_RELATIVE(name)                                                                      \
    HOOK(int, name, (int folder, const char *path, int flags, ...)) {                              \
        READ_MODE(mode, flags);                                                                    \
        return noted(NEXT(name)(folder, path, flags, mode), path, flags);                          \
    }
#define DEFINE_FORTIFIED(name)                                                                     \
    HOOK(int, name, (const char *path, int flags)) {                                               \
        return noted(NEXT(name)(path, flags), path, flags);                                        \
    }
#define DEFINE_FORTIFIED_RELATIVE(name)                                                            \
    HOOK(int, name, (int folder, const char *path, int flags)) {                                   \
        return noted(NEXT(name)(folder, path, flags), path, flags);                                \
    }
#define DEFINE_STREAM(name)                                                                        \
    HOOK(FILE *, name, (const char *path, const char *mode)) {                                     \
        return noted_stream(NEXT(name)(path, mode), path, mode);                                   \
    }

PLAIN(DEFINE_PLAIN)
RELATIVE(DEFINE_RELATIVE)
FORTIFIED(DEFINE_FORTIFIED)
FORTIFIED_RELATIVE(DEFINE_FORTIFIED_RELATIVE)
STREAM(DEFINE_STREAM)
