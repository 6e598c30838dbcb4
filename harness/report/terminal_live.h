#pragma once

#include <jansson.h>

// Prints the results of `try`, if they have rows, on standard output.
void terminal_print_live(const json_t *results);
