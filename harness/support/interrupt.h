// Lets a long command stop at a good place after Ctrl-C, and keep what it has finished.
#pragma once

#include <stdbool.h>

// From here on SIGINT, SIGTERM and SIGHUP are only noted, and a closed pipe is a failed write.
void interrupt_catch(void);
bool interrupted(void);
// If one was noted, ends the program by that signal, as its caller expects.
void interrupt_pass_on(void);
