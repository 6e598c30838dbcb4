#include "replay/base.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

void base_init(Base *base, const char *name, GStrv settings) {
    *base = (Base){.name = g_strdup(name),
                   .allocator = allocator_find(name),
                   .settings = settings != NULL ? settings : g_new0(char *, 1),
                   .descriptor = -1};
}

void base_clear(Base *base) {
    if (base->name != NULL && base->descriptor >= 0) {
        close(base->descriptor);
    }
    g_free(base->name);
    g_free(base->library);
    g_strfreev(base->settings);
}

bool base_open_path(Base *base) {
    base->descriptor = open(base->name, O_RDONLY | O_CLOEXEC);
    if (base->descriptor < 0) {
        base->library = strpbrk(base->name, "/ :$") == NULL ? g_strdup(base->name) : NULL;
        return base->library != NULL;
    }
    base->library = g_canonicalize_filename(base->name, NULL);
    if (strpbrk(base->library, " :$") != NULL) {
        g_free(base->library);
        base->library = g_strdup_printf("/proc/%d/fd/%d", getpid(), base->descriptor);
    }
    return true;
}

static bool tunes_an_allocator(const char *variable) {
    static const char *const prefixes[] = {"LD_PRELOAD=", "GLIBC_TUNABLES=", "MALLOC_",
                                           "MIMALLOC_",   "TCMALLOC_",       "HEAPPROFILE"};
    for (size_t i = 0; i < G_N_ELEMENTS(prefixes); i++) {
        if (g_ascii_strncasecmp(variable, prefixes[i], strlen(prefixes[i])) == 0) {
            return true;
        }
    }
    return false;
}

static GStrv with_setting(GStrv environment, const char *setting) {
    g_auto(GStrv) parts = g_strsplit(setting, "=", 2);
    return g_environ_setenv(environment, parts[0], parts[1], TRUE);
}

GStrv base_environment(const Base *base, bool huge_pages) {
    GStrv environment = g_new0(char *, 1);
    for (char **variable = environ; *variable != NULL; variable++) {
        if (!tunes_an_allocator(*variable) && strchr(*variable, '=') != NULL) {
            environment = with_setting(environment, *variable);
        }
    }
    const Allocator *allocator = base->allocator >= 0 ? allocators[base->allocator] : NULL;
    if (allocator == NULL || !allocator->built_in) {
        environment = g_environ_setenv(environment, "LD_PRELOAD", base->library, TRUE);
    }
    if (huge_pages && allocator != NULL && allocator->huge_pages != NULL) {
        environment = with_setting(environment, allocator->huge_pages);
    }
    for (char **setting = base->settings; *setting != NULL; setting++) {
        environment = with_setting(environment, *setting);
    }
    return environment;
}
