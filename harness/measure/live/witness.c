// Preloaded into a game, ahead of the allocator. It says who serves malloc in each program, and
// which programs are started, so that one that never speaks up is missed. It defines no allocation
// function.
#include "measure/live/protocol.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define NEXT(function) (__extension__(__typeof__(&(function))) dlsym(RTLD_NEXT, #function))

// Kept, since a launcher may clear its environment.
static char testimony_path[64];

static void testify(Sighting saw, int pid, const char *program, const char *library) {
    int earlier = errno;
    Testimony testimony = {.saw = saw, .pid = pid};
    strncpy(testimony.program, program, sizeof testimony.program - 1);
    strncpy(testimony.library, library, sizeof testimony.library - 1);
    int file = open(testimony_path, O_WRONLY | O_APPEND | O_CLOEXEC);
    if (file >= 0) {
        TEMP_FAILURE_RETRY(write(file, &testimony, sizeof testimony));
        close(file);
    }
    errno = earlier;
}

static const char *malloc_server(void) {
    Dl_info info = {.dli_fname = ""};
    const ElfW(Sym) *symbol = NULL;
    dladdr1(dlsym(RTLD_DEFAULT, "malloc"), &info, (void **)&symbol, RTLD_DL_SYMENT);
    // A program at a fixed address that takes malloc's address has a stub of that name.
    if (symbol != NULL && symbol->st_shndx == SHN_UNDEF) {
        dladdr(dlsym(RTLD_NEXT, "malloc"), &info);
    }
    return info.dli_fname;
}

__attribute__((constructor)) static void arrive(void) {
    const char *path = getenv(TESTIMONY_VARIABLE);
    if (path != NULL) {
        strncpy(testimony_path, path, sizeof testimony_path - 1);
        testify(SAW_ARRIVAL, getpid(), program_invocation_name, malloc_server());
    }
}

static int exec_failed(int result) {
    testify(SAW_EXEC_FAILED, getpid(), "", "");
    return result;
}

#define WITNESS_EXEC(program, call) (testify(SAW_EXEC, getpid(), program, ""), exec_failed(call))

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): libc's names are reserved
int execve(const char *path, char *const words[], char *const environment[]) {
    return WITNESS_EXEC(path, NEXT(execve)(path, words, environment));
}

int execvpe(const char *name, char *const words[], char *const environment[]) {
    return WITNESS_EXEC(name, NEXT(execvpe)(name, words, environment));
}

int fexecve(int file, char *const words[], char *const environment[]) {
    return WITNESS_EXEC("a program", NEXT(fexecve)(file, words, environment));
}

int execv(const char *path, char *const words[]) {
    return execve(path, words, environ);
}

int execvp(const char *name, char *const words[]) {
    return execvpe(name, words, environ);
}

// These take their words one by one, up to a NULL.
#define LISTED_EXEC(function, target, environment)                                                 \
    int function(const char *program, const char *first, ...) {                                    \
        va_list rest;                                                                              \
        size_t count = 1;                                                                          \
        for (va_start(rest, first); va_arg(rest, char *) != NULL;) {                               \
            count++;                                                                               \
        }                                                                                          \
        va_end(rest);                                                                              \
        char **words = alloca((count + 1) * sizeof *words);                                        \
        va_start(rest, first);                                                                     \
        for (size_t i = 0; i <= count; i++) {                                                      \
            words[i] = i == 0 ? (char *)first : va_arg(rest, char *);                              \
        }                                                                                          \
        int result = target(program, words, environment);                                          \
        va_end(rest);                                                                              \
        return result;                                                                             \
    }
LISTED_EXEC(execl, execve, environ)
LISTED_EXEC(execlp, execvpe, environ)
LISTED_EXEC(execle, execve, va_arg(rest, char **))

#define SPAWN(function)                                                                            \
    int function(pid_t *pid, const char *program, const posix_spawn_file_actions_t *actions,       \
                 const posix_spawnattr_t *attributes, char *const words[],                         \
                 char *const environment[]) {                                                      \
        pid_t unwanted;                                                                            \
        pid = pid != NULL ? pid : &unwanted;                                                       \
        int problem = NEXT(function)(pid, program, actions, attributes, words, environment);       \
        if (problem == 0) {                                                                        \
            testify(SAW_SPAWN, *pid, program, "");                                                 \
        }                                                                                          \
        return problem;                                                                            \
    }
SPAWN(posix_spawn)
SPAWN(posix_spawnp)

// The shell's process id is not to be had, so one that will stay silent is given as 0.
static void foresee_shell(const char *command) {
    const char *preload = getenv("LD_PRELOAD");
    Dl_info self;
    dladdr(testimony_path, &self);
    if (command != NULL && (preload == NULL || getenv(TESTIMONY_VARIABLE) == NULL ||
                            strstr(preload, self.dli_fname) == NULL)) {
        testify(SAW_SPAWN, 0, command, "");
    }
}

int system(const char *command) {
    foresee_shell(command);
    return NEXT(system)(command);
}

FILE *popen(const char *command, const char *mode) {
    foresee_shell(command);
    return NEXT(popen)(command, mode);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
