#include "cli/man_page.h"

#include <stdio.h>

static const char opening[] =
    ".TH HEAPDUEL 1 \"\" \"heapduel " HEAPDUEL_VERSION "\"\n"
    ".SH NAME\n"
    "heapduel \\- record a game, replay it against every allocator, learn which one to use\n"
    ".SH SYNOPSIS\n"
    ".B heapduel\n"
    "COMMAND [OPTION...] [ARGUMENT...]\n"
    ".br\n"
    ".B heapduel\n"
    "\\-\\-help | \\-\\-version | \\-\\-man\\-page\n"
    ".SH DESCRIPTION\n"
    "heapduel records a game's allocations, replays them against five game strategies and the\n"
    "system allocators, reports time and fragmentation, and recommends a strategy for each\n"
    "subsystem.\n"
    ".PP\n"
    "Results go to standard output, and progress to standard error.\n"
    "A SIZE is written like 4096, 64MiB or 500MB.\n"
    ".SH COMMANDS\n";

static const char closing[] =
    ".SH EXIT STATUS\n"
    ".TP\n0\nDone.\n"
    ".TP\n1\nThe command or a backend failed, a backend asked for by name is missing, or\n"
    ".B compare\nfound a regression.\n"
    ".TP\n2\nWrong usage.\n"
    ".PP\n.B record\npasses on the game's status.\n"
    ".SH ENVIRONMENT\n"
    ".TP\n.B NO_COLOR\nUnless empty, turns off styled text on a terminal.\n"
    ".TP\n.B TMPDIR\nThe folder for temporary files.\n"
    ".SH SEE ALSO\n"
    "The manual, in\n.I share/doc/heapduel\nunder the prefix that heapduel is installed in.\n";

// Prints `text` so that roff shows it as it is, and a shell takes what is copied from it.
static void print_text(const char *before, const char *text, const char *after) {
    g_autoptr(GString) escaped = g_string_new(text);
    g_string_replace(escaped, "\\", "\\e", 0);
    g_string_replace(escaped, "-", "\\-", 0);
    g_string_replace(escaped, "'", "\\(aq", 0);
    printf("%s\\&%s%s", before, escaped->str, after);
}

static void print_option(const GOptionEntry *option) {
    puts(".TP");
    if (option->short_name != 0) {
        printf("\\fB\\-%c\\fR, ", option->short_name);
    }
    print_text("\\fB\\-\\-", option->long_name, "\\fR");
    if (option->arg_description != NULL) {
        print_text("=\\fI", option->arg_description, "\\fR");
    }
    print_text("\n", option->description, "\n");
}

static void print_command(const Command *command) {
    printf(".SS heapduel %s", command->name);
    print_text(" ", command->usage, "\n");
    print_text("", command->summary, "\n");
    for (const GOptionEntry *option = command->options; option != NULL && option->long_name;
         option++) {
        print_option(option);
    }
    print_text(".PP\nExamples:\n.EX\n", command->examples, ".EE\n");
}

void man_page_print(const Command *const *commands, size_t count) {
    fputs(opening, stdout);
    for (size_t i = 0; i < count; i++) {
        print_command(commands[i]);
    }
    fputs(closing, stdout);
}
