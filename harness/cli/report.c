#include "cli/command.h"
#include "report/write.h"
#include "support/interrupt.h"

#include <stdio.h>

static char *folder;

static int run(char **arguments, GError **error) {
    if (folder == NULL || *folder == '\0') {
        error_usage(error, "name the report's folder with -o DIR");
        return ERROR_USAGE;
    }
    g_autoptr(Findings) report = report_read(arguments, error);
    interrupt_catch();
    if (report == NULL || !report_write(report, folder, error)) {
        return ERROR_FAILED;
    }
    g_autofree char *page = g_build_filename(folder, "index.html", NULL);
    puts(page);
    return 0;
}

const Command report_command = {
    .name = "report",
    .usage = "RESULTS_OR_PLAN.json... -o DIR",
    .summary = "Turn results and plans into one HTML page, with plots and tables",
    .examples = "  heapduel report results.json -o report\n"
                "  heapduel report plan.json results.json live.json -o report\n"
                "  heapduel report night/*.json -o report\n",
    .options = (const GOptionEntry[]){{"output", 'o', 0, G_OPTION_ARG_FILENAME, &folder,
                                       "The folder to write into", "DIR"},
                                      {0}},
    .least_arguments = 1,
    .most_arguments = -1,
    .run = run,
};
