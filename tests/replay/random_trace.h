#pragma once

#include <stdint.h>

// Writes a text trace with every kind of event, size, alignment and lifetime.
void write_random_trace(const char *path, uint32_t seed, int events, int threads);
