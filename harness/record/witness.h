// Tells whether a signal was sent to heapduel alone or to its whole process group, which the game
// shares. The kernel does not say, so an idle child in the group is asked whether it got one too.
// It also tidies up after a heapduel that was killed.
#pragma once

#include "record/listener.h"

#include <stdbool.h>

// The signals in question must be blocked. Returns a descriptor, whose closing ends the child as
// soon as the game has ended too.
int witness_start(const Listener *listener, pid_t game);
bool witness_got(int witness, int signal_number);
