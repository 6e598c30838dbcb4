// A subcommand. Each has a file of its own and a line in commands.def.
#pragma once

#include "support/error.h"

typedef struct {
    const char *name;
    const char *usage;    // what follows the name
    const char *summary;  // one line
    const char *examples; // indented lines
    // Take text as G_OPTION_ARG_FILENAME, which passes bytes on whatever the locale.
    const GOptionEntry *options;
    int least_arguments;
    int most_arguments; // -1: any number
    bool runs_program;  // options end at the first argument
    // `arguments` is NULL-terminated. Returns the exit status, unless it sets `error`.
    int (*run)(char **arguments, GError **error);
} Command;

#define COMMAND(name) extern const Command name##_command;
#include "cli/commands.def"
#undef COMMAND
