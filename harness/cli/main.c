#include "cli/command.h"
#include "cli/man_page.h"
#include "support/interrupt.h"
#include "support/progress.h"
#include "support/text.h"

#include <locale.h>
#include <stdio.h>
#include <string.h>

static const Command *const commands[] = {
#define COMMAND(name) &name##_command,
#include "cli/commands.def"
#undef COMMAND
};

static void print_overview(FILE *stream) {
    fputs("Record a game, replay it against every allocator, and learn which one to use.\n\n"
          "Usage: heapduel COMMAND [OPTION...] [ARGUMENT...]\n\n",
          stream);
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        fprintf(stream, "  %-8s %s\n", commands[i]->name, commands[i]->summary);
    }
    fputs("\nExamples:\n"
          "  heapduel record -o game.hdt -- ./game\n"
          "  heapduel run game.hdt -o results.json\n"
          "  heapduel advise game.hdt -o plan.json\n"
          "  heapduel report results.json -o report\n\n"
          "'heapduel COMMAND --help' gives a command's options.\n",
          stream);
}

static const Command *find_command(const char *name, GError **error) {
    const char *names[G_N_ELEMENTS(commands) + 1] = {NULL};
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        if (strcmp(name, commands[i]->name) == 0) {
            return commands[i];
        }
        names[i] = commands[i]->name;
    }
    g_autofree char *hint = text_suggestion(name, names);
    error_usage(error, "no command is named '%s'; %s", name, hint);
    return NULL;
}

static bool explain_options(const Command *command, const GError *problem, GError **error) {
    const char *typed = strstr(problem->message, " --");
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (const GOptionEntry *entry = command->options; entry != NULL && entry->long_name; entry++) {
        g_ptr_array_add(names, (char *)entry->long_name);
    }
    g_ptr_array_add(names, NULL);
    if (problem->code == G_OPTION_ERROR_UNKNOWN_OPTION && typed != NULL) {
        g_autofree char *word = g_strndup(typed + 3, strcspn(typed + 3, "="));
        const char *closest = text_closest(word, (const char *const *)names->pdata);
        if (closest != NULL) {
            return error_usage(error, "%s; did you mean --%s?", problem->message, closest);
        }
    }
    return error_usage(error, "%s; see 'heapduel %s --help'", problem->message, command->name);
}

// Leaves in `words` the command's name and its arguments.
static bool parse_options(const Command *command, char ***words, GError **error) {
    g_autofree char *program = g_strconcat("heapduel ", command->name, NULL);
    g_autofree char *examples = g_strconcat("Examples:\n", command->examples, NULL);
    g_set_prgname(program);
    g_autoptr(GOptionContext) context = g_option_context_new(command->usage);
    g_option_context_set_summary(context, command->summary);
    g_option_context_set_description(context, examples);
    g_option_context_set_strict_posix(context, command->runs_program);
    if (command->options != NULL) {
        g_option_context_add_main_entries(context, command->options, NULL);
    }
    g_autoptr(GError) problem = NULL;
    return g_option_context_parse_strv(context, words, &problem) ||
           explain_options(command, problem, error);
}

static int dispatch(char **line, GError **error) {
    const Command *command = find_command(line[0], error);
    g_auto(GStrv) words = g_strdupv(line);
    if (command == NULL || !parse_options(command, &words, error)) {
        return ERROR_USAGE;
    }
    char **arguments = words + 1 + (g_strcmp0(words[1], "--") == 0);
    int count = (int)g_strv_length(arguments);
    if (count < command->least_arguments ||
        (command->most_arguments >= 0 && count > command->most_arguments)) {
        error_usage(error, "usage: heapduel %s %s", command->name, command->usage);
        return ERROR_USAGE;
    }
    return command->run(arguments, error);
}

int main(int argc, char **argv) {
    setlocale(LC_CTYPE, "");
    g_autoptr(GError) error = NULL;
    int status = 0;
    if (argc < 2) {
        print_overview(stderr);
        status = ERROR_USAGE;
    } else if (strcmp(argv[1], "help") == 0 && argc > 2) {
        status = dispatch((char *[]){argv[2], "--help", NULL}, &error);
    } else if (g_strv_contains((const char *[]){"--help", "-h", "help", NULL}, argv[1])) {
        print_overview(stdout);
    } else if (strcmp(argv[1], "--version") == 0) {
        puts("heapduel " HEAPDUEL_VERSION);
    } else if (strcmp(argv[1], "--man-page") == 0) {
        man_page_print(commands, G_N_ELEMENTS(commands));
    } else {
        status = dispatch(argv + 1, &error);
    }
    progress_clear();
    if (fflush(stdout) != 0 && error == NULL) {
        error_errno(&error, "cannot write to standard output");
    } else if (ferror(stdout) && error == NULL) {
        // The cause of an earlier failure is no longer in errno.
        error_set(&error, "cannot write to standard output");
    }
    if (error != NULL) {
        notice("%s", error->message);
        status = g_error_matches(error, HEAPDUEL_ERROR, ERROR_USAGE) ? ERROR_USAGE : ERROR_FAILED;
    }
    interrupt_pass_on();
    return status;
}
