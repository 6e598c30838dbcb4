// Keeps track of the programs in a session that could not be recorded, and tells the user of each.
#pragma once

#include "record/capture.h"

typedef struct {
    GHashTable *told;     // messages
    GHashTable *expected; // a process to the program that it is becoming
} Escapes;

Escapes escapes_new(void);
void escapes_clear(Escapes *escapes);

// Takes the message, and prints it unless it was printed before.
void escapes_tell(Escapes *escapes, char *message);
// A CaptureSetup's on_exec, with the Escapes as its context.
void escapes_note_exec(void *context, Capture *capture, const char *program, unsigned flags);
void escapes_expect(Escapes *escapes, pid_t pid, const char *program);
void escapes_note_arrival(Escapes *escapes, pid_t pid);
// Tells of the expected programs that never arrived.
void escapes_tell_missing(Escapes *escapes);
// Whether this looks like a shell or a system tool, and not like the game.
bool escapes_is_launcher(const Capture *capture);
// Whether the busiest capture is only a shell or the like, which started a game that escaped.
bool escapes_left_only_launcher(const Escapes *escapes, const Capture *busiest);
