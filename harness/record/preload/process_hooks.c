// The start and end of a process, and the programs that it starts: the collector tells the user
// about one that cannot be recorded.
#include "record/preload/allocator.h"
#include "record/preload/new_hooks.h"

#include <alloca.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

// std::get_new_handler, which is there if the program started with a C++ runtime.
EXPORT __attribute__((weak)) void _ZSt15get_new_handlerv(void);

static __typeof__(&execve) next_execve, next_execvpe;
static __typeof__(&posix_spawn) next_spawn, next_spawnp;
static void (*next_exit)(int);

// Ahead of time where it can be, because dlsym is not safe in the child of a fork.
static void resolve(void) {
    if (next_spawnp == NULL) {
        find_next(&next_exit, "exit");
        find_next(&next_execve, "execve");
        find_next(&next_execvpe, "execvpe");
        find_next(&next_spawn, "posix_spawn");
        find_next(&next_spawnp, "posix_spawnp");
    }
}

__attribute__((constructor)) static void start(void) {
    resolve();
    at_quick_exit(recorder_note_exit);
    if (recorder_enter()) {
        recorder_leave();
    }
    if (_ZSt15get_new_handlerv != NULL) {
        new_hooks_resolve(NULL);
    }
}

__attribute__((destructor)) static void stop(void) {
    recorder_note_exit();
}

// Games call this from the handler of Ctrl-C, which may have interrupted a hook.
EXPORT void exit(int status) {
    if (this_thread.busy) {
        recorder_abandon();
    }
    resolve();
    next_exit(status);
    __builtin_unreachable();
}

EXPORT void _exit(int status) {
    recorder_note_exit();
    for (;;) {
        syscall(SYS_exit_group, status);
    }
}

EXPORT void _Exit(int status) {
    _exit(status);
}

static bool keeps_preload(char *const *environment) {
    for (; environment != NULL && *environment != NULL; environment++) {
        if (strncmp(*environment, "LD_PRELOAD=", strlen("LD_PRELOAD=")) == 0) {
            return strstr(*environment, modules_own_path()) != NULL;
        }
    }
    return false;
}

static void announce(const char *program, char *const *environment, unsigned flags) {
    resolve();
    if (this_thread.busy) {
        return;
    }
    this_thread.busy = true;
    if (recorder_connect()) {
        Detour detour = detour_begin();
        bool searched = (flags & EXEC_SEARCHES) != 0 && strchr(program, '/') == NULL;
        char path[MAX_PATH] = "";
        if (program[0] != '/' && !searched && getcwd(path, sizeof path) == NULL) {
            path[0] = '\0';
        }
        size_t length = strlen(path);
        snprintf(path + length, sizeof path - length, "%s%s", length > 0 ? "/" : "", program);
        flags |= keeps_preload(environment) ? 0 : EXEC_DROPS_PRELOAD;
        flags &= recorder.pid == getpid() ? ~0U : ~(unsigned)EXEC_REPLACES;
        ring_send(RECORD_EXEC, flags, 0, 0, path, strlen(path));
        detour_end(detour);
    }
    this_thread.busy = false;
}

static int replace(__typeof__(&execve) *exec, unsigned flags, const char *program,
                   char *const arguments[], char *const environment[]) {
    announce(program, environment, flags | EXEC_REPLACES);
    int result = (*exec)(program, arguments, environment);
    announce(program, environment, flags | EXEC_REPLACES | EXEC_FAILED);
    return result;
}

EXPORT int execve(const char *path, char *const arguments[], char *const environment[]) {
    return replace(&next_execve, 0, path, arguments, environment);
}

EXPORT int execvpe(const char *file, char *const arguments[], char *const environment[]) {
    return replace(&next_execvpe, EXEC_SEARCHES, file, arguments, environment);
}

EXPORT int execv(const char *path, char *const arguments[]) {
    return execve(path, arguments, environ);
}

EXPORT int execvp(const char *file, char *const arguments[]) {
    return execvpe(file, arguments, environ);
}

static int exec_list(__typeof__(&execve) exec, const char *program, const char *first, va_list rest,
                     bool has_environment) {
    va_list counted;
    va_copy(counted, rest);
    size_t count = 1;
    for (const char *word = first; word != NULL; word = va_arg(counted, const char *)) {
        count++;
    }
    va_end(counted);
    char **arguments = alloca(count * sizeof *arguments);
    arguments[0] = (char *)first;
    for (size_t i = 1; i < count; i++) {
        arguments[i] = va_arg(rest, char *);
    }
    return exec(program, arguments, has_environment ? va_arg(rest, char **) : environ);
}

#define DEFINE_EXEC_LIST(name, exec, has_environment)                                              \
    EXPORT int name(const char *program, const char *first, ...) {                                 \
        va_list rest;                                                                              \
        va_start(rest, first);                                                                     \
        int result = exec_list(exec, program, first, rest, has_environment);                       \
        va_end(rest);                                                                              \
        return result;                                                                             \
    }

DEFINE_EXEC_LIST(execl, execve, false)
DEFINE_EXEC_LIST(execle, execve, true)
DEFINE_EXEC_LIST(execlp, execvpe, false)

EXPORT int posix_spawn(pid_t *pid, const char *path, const posix_spawn_file_actions_t *actions,
                       const posix_spawnattr_t *attributes, char *const arguments[],
                       char *const environment[]) {
    announce(path, environment, 0);
    return next_spawn(pid, path, actions, attributes, arguments, environment);
}

EXPORT int posix_spawnp(pid_t *pid, const char *file, const posix_spawn_file_actions_t *actions,
                        const posix_spawnattr_t *attributes, char *const arguments[],
                        char *const environment[]) {
    announce(file, environment, EXEC_SEARCHES);
    return next_spawnp(pid, file, actions, attributes, arguments, environment);
}
