// For the programs that the tests record. They use no stdio, which would allocate.
#pragma once

#include <string.h>
#include <unistd.h>

// A failed check becomes the exit status: its line, kept clear of 0 and of the signals' range.
#define CHECK(condition) ((condition) ? (void)0 : _exit(__LINE__ % 100 + 10))

typedef struct {
    const char *name;
    void (*run)(char **arguments);
} Scene;

// Runs the scene that the first argument names.
static inline int play_scene(char **argv, const Scene *scenes) {
    while (scenes->name && strcmp(scenes->name, argv[1]) != 0) {
        scenes++;
    }
    CHECK(scenes->name);
    scenes->run(argv + 2);
    return 0;
}
