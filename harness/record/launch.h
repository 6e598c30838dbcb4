// Starts the game with the descriptors, signal settings and environment that heapduel was given,
// apart from LD_PRELOAD, and from then on takes heapduel's own signals through a descriptor.
#pragma once

#include "record/listener.h"

#include <glib.h>
#include <stdbool.h>
#include <sys/types.h>

typedef struct {
    pid_t pid;
    int signals; // a signalfd
    int witness;
} Launch;

// Orphans among the game's descendants become children of this process.
bool launch_start(Launch *launch, char **command, const Listener *listener, GError **error);
// Sends the game a signal that heapduel got, unless the game got it too, as with Ctrl-C.
void launch_pass_on(const Launch *launch, int signal_number);
void launch_clear(Launch *launch);
