// Runs the op list: loads its chunks, passes it from thread to thread, and keeps the time.
// One thread runs at a time, and the clock is stopped while a chunk loads or a thread wakes.
#pragma once

// Returns on the main thread, with the report filled in.
void drive(void);
