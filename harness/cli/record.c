#include "record/record.h"
#include "cli/command.h"
#include "support/output.h"
#include "trace/catalog.h"

// A year.
#define MAX_SECONDS 31536000.0

static char *path;
static int depth = RECORD_DEFAULT_DEPTH;
static double delay;
static double duration;
static gboolean on_signal;
static FilePatterns files;
static gboolean find_strings;

static const GOptionEntry options[] = {
    {"output", 'o', 0, G_OPTION_ARG_FILENAME, &path, "The trace to write (default: PROGRAM.hdt)",
     "T.hdt"},
    {"depth", 0, 0, G_OPTION_ARG_INT, &depth, "Frames of each call stack (default: 16)", "N"},
    {"delay", 0, 0, G_OPTION_ARG_DOUBLE, &delay, "Start recording after this long", "SECONDS"},
    {"duration", 0, 0, G_OPTION_ARG_DOUBLE, &duration, "Stop recording after this long", "SECONDS"},
    {"on-signal", 0, 0, G_OPTION_ARG_NONE, &on_signal,
     "Start recording when heapduel gets SIGUSR1, and stop at the next", NULL},
    {"level-files", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &files.levels,
     "Start a level when a file like '*.map' is opened; repeatable", "PATTERN"},
    {"resource-files", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &files.resources,
     "Count each reading of a matching file as a resource request; repeatable", "PATTERN"},
    {"find-strings", 0, 0, G_OPTION_ARG_NONE, &find_strings,
     "Count blocks that hold text as strings; the text is not stored", NULL},
    {0},
};

static bool check_options(GError **error) {
    if (depth < 0 || depth > CATALOG_MAX_DEPTH) {
        return error_usage(error, "--depth must be from 0 to %d", CATALOG_MAX_DEPTH);
    }
    if (!(delay >= 0 && delay <= MAX_SECONDS && duration >= 0 && duration <= MAX_SECONDS)) {
        return error_usage(error, "--delay and --duration take seconds, from 0 to %.0f",
                           MAX_SECONDS);
    }
    return !on_signal || delay == 0 ||
           error_usage(error, "--delay and --on-signal both say when to start; give one of them");
}

static int record(char **arguments, GError **error) {
    g_autofree char *program = g_path_get_basename(arguments[0]);
    g_autofree char *default_path = g_strconcat(program, ".hdt", NULL);
    RecordOptions settings = {
        .path = path != NULL ? path : default_path,
        .stack_depth = (unsigned)depth,
        .delay = delay,
        .duration = duration,
        .on_signal = on_signal,
        .files = files,
        .find_strings = find_strings,
    };
    int status = 0;
    g_autofree char *game = g_find_program_in_path(arguments[0]);
    bool done = check_options(error) &&
                output_spares(settings.path, (char *[]){game, NULL}, error) &&
                output_spares(settings.path, arguments + 1, error) &&
                record_run(arguments, &settings, &status, error);
    return done ? status : ERROR_FAILED;
}

const Command record_command = {
    .name = "record",
    .usage = "[-o T.hdt] -- GAME [ARGUMENT...]",
    .summary = "Record the heap calls of an unmodified game",
    .examples = "  heapduel record -o game.hdt -- ./game --windowed\n"
                "  heapduel record --level-files 'maps/*.tmx' --find-strings -- ./game\n"
                "  heapduel record -o boss.hdt --delay 30 --duration 10 -- ./start-game.sh\n",
    .options = options,
    .least_arguments = 1,
    .most_arguments = -1,
    .runs_program = true,
    .run = record,
};
