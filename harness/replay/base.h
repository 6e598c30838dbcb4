// A base allocator as the user chose it, and the environment that loads it into a process.
#pragma once

#include "backends/backend.h"

#include <glib.h>

typedef struct {
    char *name;
    int allocator;  // index in `allocators`, or -1 for a user's library
    char *library;  // a soname or path; NULL until base_find has found it
    GStrv settings; // NAME=VALUE
    int descriptor; // stands in for a path that LD_PRELOAD cannot spell; else -1
} Base;

// `name` is a known allocator or a library's path. Takes over `settings`, which may be NULL.
void base_init(Base *base, const char *name, GStrv settings);
void base_clear(Base *base);

// Uses the library at the base's path or, where no file has that name, the one with that soname.
// False leaves the cause in errno.
bool base_open_path(Base *base);

// This process's environment, less everything that tunes or replaces an allocator, plus what loads
// and tunes this one.
GStrv base_environment(const Base *base, bool huge_pages);
