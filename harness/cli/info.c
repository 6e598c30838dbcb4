#include "cli/command.h"
#include "cli/opening.h"
#include "profile/profile.h"
#include "report/terminal.h"
#include "support/json.h"

static gboolean as_json;
static gboolean print_rules;

static int info(char **arguments, GError **error) {
    g_autoptr(Workload) workload = opening_open(arguments[0], error);
    if (workload != NULL && print_rules) {
        fputs(workload->subsystems.rules_text, stdout);
        return 0;
    }
    g_autoptr(Profile) profile = workload != NULL ? profile_new(workload, error) : NULL;
    if (profile == NULL) {
        return ERROR_FAILED;
    }
    g_autoptr(json_t) json = workload_json(workload);
    json_object_set_new(json, "subsystems", profile_json(profile));
    if (as_json) {
        json_print(json);
    } else {
        terminal_print_profile(json);
    }
    return 0;
}

const Command info_command = {
    .name = "info",
    .usage = "WORKLOAD",
    .summary = "Show who allocates in a trace, how much and for how long",
    .examples = "  heapduel info supertux-levels\n"
                "  heapduel info game.hdt --print-rules > game.rules\n"
                "  heapduel info game.hdt --rules game.rules --json\n",
    .options =
        (const GOptionEntry[]){{"json", 0, 0, G_OPTION_ARG_NONE, &as_json, "Print JSON", NULL},
                               {"print-rules", 0, 0, G_OPTION_ARG_NONE, &print_rules,
                                "Print the rules that give these subsystems, to edit", NULL},
                               RULES_OPTION SUBSYSTEM_OPTION G_OPTION_ENTRY_NULL},
    .least_arguments = 1,
    .most_arguments = 1,
    .run = info,
};
