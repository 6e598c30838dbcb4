#include "cli/command.h"

static int list(char **arguments, GError **error) {
    (void)arguments;
    (void)error;
    return 0;
}

const Command list_command = {
    .name = "list",
    .usage = "",
    .summary = "List the bundled workloads and the backends",
    .examples = "  heapduel list\n",
    .run = list,
};
