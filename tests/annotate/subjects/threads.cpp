// Annotations from several threads, through exceptions, and across the start of a recording.
#include <heapduel/annotate.h>
#include <heapduel/annotate_text.h>

#include <cstdlib>
#include <cstring>
#include <fcntl.h>
#include <thread>
#include <unistd.h>

static void churn(const char *name, size_t size) {
    HD_SCOPE(name, HD_LIVES_GLOBAL);
    void *blocks[2000];
    for (void *&block : blocks) {
        HD_ALLOC(nullptr, block, size, 0, block = malloc(size));
        HD_REALLOC(nullptr, block, block, 2 * size, block = realloc(block, 2 * size));
    }
    for (void *block : blocks) {
        HD_FREE(nullptr, block);
        free(block);
    }
}

static void *fail() {
    throw 1;
}

static void unwind() {
    HD_SCOPE("outer", HD_LIVES_LEVEL);
    free(malloc(3001));
    try {
        HD_SCOPE("inner", HD_LIVES_UNKNOWN);
        free(malloc(3002));
        std::thread([] { free(malloc(3003)); }).join();
        void *map = nullptr;
        HD_RESOURCE(nullptr, map, "map", 1, map = fail());
    } catch (int) {
        free(malloc(3004));
    }
}

static void start_late() {
    HD_SCOPE("early", HD_LIVES_GLOBAL);
    close(creat("ready", 0600));
    while (access("recording", F_OK) != 0) {
        usleep(1000);
    }
    usleep(50000);
    free(malloc(3005));
}

int main(int, char **argv) {
    if (strcmp(argv[1], "unwind") == 0) {
        unwind();
    } else if (strcmp(argv[1], "late") == 0) {
        start_late();
    } else {
        std::thread other(churn, "other", 1001);
        churn("main", 1002);
        other.join();
    }
}
