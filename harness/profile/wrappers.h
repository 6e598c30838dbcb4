// A wrapper allocates on behalf of its caller.
#pragma once

#include "profile/calls.h"

// Marks the standard libraries, functions named like malloc, and what the rules say.
void wrappers_mark(Calls *calls, const Rules *rules);
// Marks those that their use gives away, and appends the rules that name them. Needs families.
void wrappers_discover(Calls *calls, const Rules *rules, GString *text);
