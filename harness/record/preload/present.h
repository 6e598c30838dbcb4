// Wrappers that count a frame for each call of a function that presents one.
//
// They are not exported under those functions' names: a game that probes for a library with dlsym
// or a weak symbol would then find one that is not there. They take the place of addresses that
// the game has really been given, by the loader (imports.c), by dlsym or by a GetProcAddress.
#pragma once

#include <stdbool.h>

// Whether it presents a frame, or looks up functions that may.
bool present_is_watched(const char *name);
// What to give the game in place of the function. NULL stays NULL.
void *present_wrap(const char *name, void *function);
bool present_is_wrapper(const void *function);
