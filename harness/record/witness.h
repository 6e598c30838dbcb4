// Tells whether a signal was sent to heapduel alone or to its whole process group, which the game
// shares. The kernel does not say, so an idle child in the group is asked whether it got one too.
#pragma once

#include <stdbool.h>

// The signals in question must be blocked. Returns a descriptor, whose closing ends the child.
int witness_start(void);
bool witness_got(int witness, int signal_number);
