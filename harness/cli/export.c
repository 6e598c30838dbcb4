#include "trace/export.h"
#include "cli/command.h"

static int export(char **arguments, GError **error) {
    g_autoptr(TraceReader) reader = trace_reader_open(arguments[0], error);
    return reader != NULL && export_text(reader, stdout, "standard output", error) ? 0
                                                                                   : ERROR_FAILED;
}

const Command export_command = {
    .name = "export",
    .usage = "TRACE",
    .summary = "Write a trace as CSV text, on standard output",
    .examples = "  heapduel export game.hdt > game.csv\n"
                "  heapduel export game.hdt | head\n",
    .least_arguments = 1,
    .most_arguments = 1,
    .run = export,
};
