#pragma once

// Finds the operators that the game would use without the recorder, as seen from `caller`.
void new_hooks_resolve(const void *caller);
