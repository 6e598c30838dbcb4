#include "trace/import.h"
#include "cli/command.h"
#include "support/output.h"
#include "support/progress.h"
#include "support/text.h"
#include "trace/input.h"

#include <string.h>
#include <sys/stat.h>

enum { MOST_NOTES = 20 };

typedef bool Importer(const Import *import, GError **error);

static const char *format;
static const char *output_path;
static SheetOptions sheet;

static Importer *find_importer(GError **error) {
    static const char *const names[] = {"csv", "android", "heaptrack", NULL};
    static Importer *const importers[] = {import_text, import_android, import_heaptrack};
    for (size_t i = 0; names[i] != NULL; i++) {
        if (g_ascii_strcasecmp(format != NULL ? format : "csv", names[i]) != 0) {
            continue;
        }
        if (importers[i] != import_text && (sheet.encoding != NULL || sheet.delimiter != NULL)) {
            error_usage(error, "--encoding and --delimiter apply only to --format csv");
            return NULL;
        }
        return importers[i];
    }
    error_usage(error, "--format '%s' is not one of csv, android and heaptrack", format);
    return NULL;
}

static bool check_output(const char *input_path, GError **error) {
    struct stat input;
    struct stat output;
    if (output_path == NULL) {
        return error_usage(error, "name the trace to write with -o, as in '-o game.hdt'");
    }
    int found = strcmp(input_path, "-") == 0 ? fstat(0, &input) : stat(input_path, &input);
    if (found == 0 && stat(output_path, &output) == 0 && S_ISREG(input.st_mode) &&
        input.st_dev == output.st_dev && input.st_ino == output.st_ino) {
        return error_usage(error, "-o %s would replace the file that is being imported",
                           output_path);
    }
    return true;
}

static int import(char **arguments, GError **error) {
    const char *name = input_name(arguments[0]);
    Importer *importer = find_importer(error);
    if (importer == NULL || !check_output(arguments[0], error)) {
        return ERROR_USAGE;
    }
    g_autoptr(Output) output = output_open(output_path, error);
    if (output == NULL) {
        return ERROR_FAILED;
    }
    g_autofree char *program = g_path_get_basename(name);
    g_autoptr(TraceWriter) writer =
        trace_writer_new(output_descriptor(output), output_path, ORIGIN_IMPORTED, program);
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    bool done = importer(&(Import){arguments[0], sheet, writer, notes}, error) &&
                output_commit(output, error);
    progress_clear();
    for (guint i = 0; i < MIN(notes->len, MOST_NOTES); i++) {
        notice("%s: %s", name, (const char *)g_ptr_array_index(notes, i));
    }
    if (notes->len > MOST_NOTES) {
        notice("%s: and %u more such notes", name, notes->len - MOST_NOTES);
    }
    if (done) {
        uint64_t events = trace_writer_events(writer);
        notice("wrote %s event%s to %s", text_count(events).text, events == 1 ? "" : "s",
               output_path);
    }
    return done ? 0 : ERROR_FAILED;
}

static const GOptionEntry options[] = {
    {"format", 0, 0, G_OPTION_ARG_FILENAME, &format,
     "csv (a text trace; the default), android (memory_replay text) or heaptrack (--raw)", "F"},
    {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output_path, "The trace to write", "T.hdt"},
    SHEET_OPTION_ENTRIES(sheet),
    {0},
};

const Command import_command = {
    .name = "import",
    .usage = "FILE -o T.hdt",
    .summary = "Make a trace from CSV text, or from another tool's recording",
    .examples = "  heapduel import --format csv game.csv -o game.hdt\n"
                "  ./engine --log-allocations | heapduel import --format csv - -o game.hdt\n"
                "  heapduel import --format android surfaceflinger.zip -o surfaceflinger.hdt\n"
                "  heapduel import --format heaptrack heaptrack.game.123.raw.zst -o game.hdt\n",
    .options = options,
    .least_arguments = 1,
    .most_arguments = 1,
    .run = import,
};
