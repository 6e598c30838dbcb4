// Gives each call stack a number, and sends the stack to the collector the first time.
//
// Stacks repeat. Each is kept with the stack words that its walk relied on, so a guess at the
// present stack is proved by comparing those words, with loads that do not wait for each other.
// Only when the guesses fail is the stack walked.
#pragma once

#include "record/preload/recorder.h"

// At the start of a process, also after a fork.
void stack_reset(uint32_t depth);
// The number of the stack above a hook's frame record; 0 if stacks are not wanted.
uint32_t stack_identify(const uintptr_t *frame);
// Forgets the stacks that run through unloaded code. The caller holds the lock.
void stack_forget(uintptr_t start, uintptr_t end);
