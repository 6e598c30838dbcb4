// Where a game's processes find the collector: a private folder with a link to the preload library,
// whose path LD_PRELOAD can hold wherever heapduel is installed, and a socket beside it.
#pragma once

#include "record/record.h"

#include <glib.h>
#include <sys/types.h>

typedef struct Listener Listener;

typedef struct {
    pid_t pid;
    int segment;
    Channel *channel; // NULL if its memory could not be shared
} Connection;

Listener *listener_new(GError **error);
void listener_free(Listener *listener);
// The part of listener_free that another process can do.
void listener_remove_folder(const Listener *listener);

const char *listener_library(const Listener *listener);
// Readable when a process waits.
int listener_descriptor(const Listener *listener);
// False if no process waits.
bool listener_accept(Listener *listener, const RecordOptions *options, ChannelMode mode,
                     Connection *connection);

// Whether the process has ended or become another program.
bool connection_is_over(const Connection *connection);
// A process that still runs goes on unrecorded.
void connection_close(Connection *connection);
