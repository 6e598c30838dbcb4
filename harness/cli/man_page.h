// The manual page, made from the same tables as --help so that the two cannot differ.
#pragma once

#include "cli/command.h"

// Writes roff to standard output.
void man_page_print(const Command *const *commands, size_t count);
