// Allocators give memory back by the clock, and replay runs far faster than the game. So the worker
// answers clock_gettime itself, and shows them the game's recorded time.
#pragma once

#include <stdint.h>

// Starts the game's clock at 0. A paced job keeps the real clock and waits for it instead.
void game_clock_start(void);
void game_clock_set(uint64_t microseconds);

// The real monotonic clock; usable after game_clock_start.
uint64_t real_nanoseconds(void);
