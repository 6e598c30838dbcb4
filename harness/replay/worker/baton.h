// The trace's threads as real ones, of which only the holder of the baton runs.
// The caller of baton_init is thread 0. Others start when first passed the baton.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// `body` is what each new thread runs.
void baton_init(uint32_t threads, void (*body)(void));

// Passes the baton and waits for it to come back. Returns false if the caller is to return from
// `body` instead: because `ends` was set or, on thread 0, because another has finished.
bool baton_pass(uint32_t thread, bool ends);

// Ends the caller's work, and lets thread 0 go on.
void baton_finish(void);
