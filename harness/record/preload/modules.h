// Tells the collector about the modules that stacks run through, and about their unloading.
// dlopen is not hooked, because it searches relative to its caller.
#pragma once

#include "record/preload/recorder.h"

extern uintptr_t modules_loader_start;
extern uintptr_t modules_loader_size;

void modules_reset(void);
// The path by which this library was preloaded.
const char *modules_own_path(void);
void modules_program_path(char path[MAX_PATH]);
// Sends the module at a return address, unless it was sent. The caller holds the lock.
void modules_announce(uintptr_t address);

void modules_check_unload(const void *block);

// The loader frees a module's link map as the last step of any unloading, also of one that libc
// starts itself, and before another module can take its addresses.
ALWAYS_INLINE void modules_watch_free(const void *block, const void *caller) {
    if (UNLIKELY((uintptr_t)caller - modules_loader_start < modules_loader_size)) {
        modules_check_unload(block);
    }
}
