#pragma once

#include <jansson.h>

// What follows a workload's table: frames, level loads, memory held after a level, and the stake.
void terminal_print_game(const json_t *workload, const json_t *rows, size_t first_row);
