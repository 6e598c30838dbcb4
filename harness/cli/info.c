#include "cli/command.h"
#include "profile/profile.h"
#include "support/columns.h"
#include "support/json.h"
#include "support/text.h"

static gboolean as_json;

static void print_profile(const json_t *info) {
    printf("%s events (%s allocs, %s reallocs, %s frees), peak %s live\n\n",
           text_count(json_count(info, "events")).text, text_count(json_count(info, "allocs")).text,
           text_count(json_count(info, "reallocs")).text,
           text_count(json_count(info, "frees")).text,
           text_bytes(json_number(info, "peak_live_bytes")).text);
    Columns *table = columns_new((const char *[]){"subsystem", ">allocs", ">peak live", NULL});
    size_t index;
    const json_t *subsystem;
    json_array_foreach(json_object_get(info, "subsystems"), index, subsystem) {
        columns_add(table, "%s", json_string_at(subsystem, "name"));
        columns_add(table, "%s", text_count(json_count(subsystem, "allocs")).text);
        columns_add(table, "%s", text_bytes(json_number(subsystem, "peak_live_bytes")).text);
    }
    columns_print(table, stdout);
}

static int info(char **arguments, GError **error) {
    g_autoptr(Workload) workload = workload_open(arguments[0], NULL, error);
    json_t *subsystems = workload != NULL ? profile_json(workload, error) : NULL;
    if (subsystems == NULL) {
        return ERROR_FAILED;
    }
    g_autoptr(json_t) json = workload_json(workload);
    json_object_set_new(json, "subsystems", subsystems);
    if (as_json) {
        json_dumpf(json, stdout, JSON_INDENT(1));
        putchar('\n');
    } else {
        print_profile(json);
    }
    return 0;
}

const Command info_command = {
    .name = "info",
    .usage = "WORKLOAD",
    .summary = "Show who allocates in a trace, how much and for how long",
    .examples = "  heapduel info supertux-levels\n"
                "  heapduel info game.hdt --json\n",
    .options =
        (const GOptionEntry[]){{"json", 0, 0, G_OPTION_ARG_NONE, &as_json, "Print JSON", NULL},
                               G_OPTION_ENTRY_NULL},
    .least_arguments = 1,
    .most_arguments = 1,
    .run = info,
};
