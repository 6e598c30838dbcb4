// Acts out its arguments: "read FILE", "write FILE", "forms FILE" (every way to open it, with a
// frame after each), "missing FILE", "load FILE" (as a resource), "level NAME" and "play COUNT".
#undef _GNU_SOURCE
#define _GNU_SOURCE
#include "record/subjects/check.h"

#include <fcntl.h>
#include <heapduel/annotate.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

int __open_2(const char *path, int flags), __open64_2(const char *path, int flags);
int __openat_2(int at, const char *path, int flags),
    __openat64_2(int at, const char *path, int flags);

static void end_frame(int closed) {
    CHECK(closed == 0 && errno == EDOM);
    HD_FRAME();
}

static void forms(char **path) {
    errno = EDOM;
    end_frame(close(open(*path, O_RDONLY)));
    end_frame(close(open64(*path, O_RDWR)));
    end_frame(close(openat(AT_FDCWD, *path, O_RDONLY)));
    end_frame(close(openat64(AT_FDCWD, *path, O_RDONLY)));
    end_frame(close(__open_2(*path, O_RDONLY)));
    end_frame(close(__open64_2(*path, O_RDONLY)));
    end_frame(close(__openat_2(AT_FDCWD, *path, O_RDONLY)));
    end_frame(close(__openat64_2(AT_FDCWD, *path, O_RDONLY)));
    end_frame(fclose(fopen(*path, "rb")));
    end_frame(fclose(fopen64(*path, "r+")));
}

static void reads(char **path) {
    CHECK(close(open(*path, O_RDONLY)) == 0);
}

static void writes(char **path) {
    struct stat status;
    umask(0);
    CHECK(close(open(*path, O_WRONLY | O_CREAT, 0640)) == 0 && fclose(fopen(*path, "a")) == 0);
    CHECK(stat(*path, &status) == 0 && (status.st_size > 0 || (status.st_mode & 0777) == 0640));
}

static void missing(char **path) {
    CHECK(open(*path, O_RDONLY) == -1 && errno == ENOENT);
    CHECK(fopen(*path, "r") == NULL && errno == ENOENT);
}

static void load(char **path) {
    HD_RESOURCE(NULL, path, *path, 77, reads(path));
}

static void level(char **name) {
    HD_LEVEL(*name);
}

static void play(char **count) {
    for (long i = strtol(*count, NULL, 10); i > 0; i--) {
        free(malloc(1));
    }
}

int main(int argc, char **argv) {
    for (int i = 0; i + 2 < argc; i += 2) {
        play_scene(argv + i, (Scene[]){{"forms", forms},
                                       {"read", reads},
                                       {"write", writes},
                                       {"missing", missing},
                                       {"load", load},
                                       {"level", level},
                                       {"play", play},
                                       {0}});
    }
    return 0;
}
