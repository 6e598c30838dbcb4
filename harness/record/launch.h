// Starts the game with the descriptors, signal settings and environment that heapduel was given,
// apart from LD_PRELOAD, and from then on takes heapduel's own signals through a descriptor.
#pragma once

#include <glib.h>
#include <signal.h>
#include <stdbool.h>

typedef struct {
    pid_t pid;
    int signals; // a signalfd
} Launch;

// Orphans among the game's descendants become children of this process.
bool launch_start(Launch *launch, char **command, const char *library, GError **error);
