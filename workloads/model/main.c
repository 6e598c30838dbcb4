// heapduel-model: plays one scene of a headless game, and prints the checksum of its work.
#include "memory.h"
#include "scenes.h"

#include <ctype.h>
#include <errno.h>
#include <getopt.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { EXIT_USAGE = 2, LARGEST_SCALE = 1000 };

void out_of_memory(void) {
    (void)fputs("heapduel-model: out of memory; try a smaller --scale\n", stderr);
    exit(EXIT_FAILURE);
}

static _Noreturn void quit_with_usage(FILE *out, int status) {
    (void)fputs("usage: heapduel-model SCENE [--seed N] [--scale X]\nscenes:", out);
    for (const Scene *scene = scenes; scene->name != NULL; scene++) {
        (void)fprintf(out, " %s", scene->name);
    }
    (void)fputc('\n', out);
    exit(status);
}

static _Noreturn void refuse(const char *text, const char *wanted) {
    (void)fprintf(stderr, "heapduel-model: '%s' is not %s\n", text, wanted);
    quit_with_usage(stderr, EXIT_USAGE);
}

static uint64_t parse_seed(const char *text) {
    char *end = NULL;
    errno = 0;
    uint64_t seed = strtoull(text, &end, 10);
    if (!isdigit((unsigned char)*text) || *end != '\0' || errno != 0) {
        refuse(text, "a seed: a whole number of up to 64 bits");
    }
    return seed;
}

static double parse_scale(const char *text) {
    char *end = NULL;
    double scale = strtod(text, &end);
    if (*end != '\0' || !(scale > 0 && scale <= LARGEST_SCALE)) {
        refuse(text, "a scale above 0 and up to 1000");
    }
    return scale;
}

static const Scene *find_scene(const char *name) {
    for (const Scene *scene = scenes; scene->name != NULL; scene++) {
        if (strcmp(scene->name, name) == 0) {
            return scene;
        }
    }
    refuse(name, "a scene");
}

int main(int argc, char **argv) {
    static const struct option options[] = {{"seed", required_argument, NULL, 's'},
                                            {"scale", required_argument, NULL, 'x'},
                                            {"help", no_argument, NULL, 'h'},
                                            {0}};
    Game game = {.dice = 1, .scale = 1};
    for (int option; (option = getopt_long(argc, argv, "h", options, NULL)) != -1;) {
        switch (option) {
        case 's':
            game.dice = parse_seed(optarg);
            break;
        case 'x':
            game.scale = parse_scale(optarg);
            break;
        case 'h':
            quit_with_usage(stdout, EXIT_SUCCESS);
        default:
            quit_with_usage(stderr, EXIT_USAGE);
        }
    }
    if (optind != argc - 1) {
        quit_with_usage(stderr, EXIT_USAGE);
    }
    const Scene *scene = find_scene(argv[optind]);
    memory_start();
    scene->play(&game);
    memory_stop();
    printf("%016" PRIx64 "\n", game.checksum);
    return EXIT_SUCCESS;
}
