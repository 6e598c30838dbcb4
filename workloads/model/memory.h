// The one seam between the game and its memory. MODEL_MEMORY names the header that implements it.
// `subsystem` is a constant at each call, so only that subsystem's fast path is left.
//
// No call returns NULL: running out ends the game. The game promises to ask for all global data
// before any level data, and to give everything back before the mark that ends its lifetime.
#pragma once

#include <heapduel/annotate.h>
#include <stddef.h>

// X(constant, name in a trace, lifetime)
#define SUBSYSTEMS(X)                                                                              \
    X(DEFINITIONS, "definitions", HD_LIVES_GLOBAL)                                                 \
    X(TABLES, "tables", HD_LIVES_GLOBAL)                                                           \
    X(PARSER, "parser", HD_LIVES_FRAME)                                                            \
    X(SETTINGS, "settings", HD_LIVES_FRAME)                                                        \
    X(SCENERY, "scenery", HD_LIVES_LEVEL)                                                          \
    X(BULLETS, "bullets", HD_LIVES_LEVEL)                                                          \
    X(MISSILES, "missiles", HD_LIVES_LEVEL)                                                        \
    X(PARTICLES, "particles", HD_LIVES_LEVEL)                                                      \
    X(TEXTURES, "textures", HD_LIVES_LEVEL)                                                        \
    X(DRAWING, "drawing", HD_LIVES_FRAME)

#define AS_CONSTANT(constant, name, lifetime) constant,
#define AS_LIFETIME(constant, name, lifetime) lifetime,
#define AS_NAME(constant, name, lifetime) name,

typedef enum { SUBSYSTEMS(AS_CONSTANT) } Subsystem;

#define SEAM static inline __attribute__((always_inline))

SEAM const char *subsystem_name(Subsystem subsystem) {
    static const char *const names[] = {SUBSYSTEMS(AS_NAME)};
    return names[subsystem];
}

SEAM hd_lifetime subsystem_lifetime(Subsystem subsystem) {
    static const hd_lifetime lifetimes[] = {SUBSYSTEMS(AS_LIFETIME)};
    return lifetimes[subsystem];
}

typedef struct {
    const void *data;
    size_t size;
    void *handle; // the seam's own
} Resource;

// Fills a resource's memory. A cache that still has it skips the call.
typedef void Loader(void *data, size_t size, const char *name);

_Noreturn void out_of_memory(void);

SEAM void *or_quit(void *block) {
    if (block == NULL) {
        out_of_memory();
    }
    return block;
}

SEAM void memory_start(void);
SEAM void memory_stop(void);
SEAM void memory_start_level(const char *name);
SEAM void memory_end_frame(void);

// Blocks are aligned as malloc's are. No size is 0.
SEAM void *memory_alloc(Subsystem subsystem, size_t size);
SEAM void *memory_realloc(Subsystem subsystem, void *block, size_t old_size, size_t size);
SEAM void memory_free(Subsystem subsystem, void *block, size_t size);

// `text` has a NUL at `length`, and so has the result.
SEAM const char *memory_string(Subsystem subsystem, const char *text, size_t length);
SEAM void memory_release_string(Subsystem subsystem, const char *string, size_t length);

SEAM Resource memory_acquire(Subsystem subsystem, const char *name, size_t size, Loader *load);
SEAM void memory_release(Subsystem subsystem, Resource resource);

#include MODEL_MEMORY
