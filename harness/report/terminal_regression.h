#pragma once

#include <glib.h>

// Prints an array of RowChange on standard output.
void terminal_print_changes(const GArray *changes);
