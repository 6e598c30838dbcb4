// Scenes about how a process lives and ends. Each counted block has 777 bytes.
#include "check.h"

#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>

static void churn(long count, size_t size) {
    for (long i = 0; i < count; i++) {
        free(malloc(size));
    }
}

static long number(const char *text) {
    return strtol(text, NULL, 10);
}

static void create(const char *path) {
    CHECK(close(creat(path, 0666)) == 0);
}

static void await(const char *path) {
    while (access(path, F_OK) != 0) {
        usleep(1000);
    }
}

// Arguments: how many blocks, then a signal to raise, if any.
static void blocks(char **arguments) {
    churn(number(arguments[0]), 777);
    if (arguments[1] != NULL) {
        raise((int)number(arguments[1]));
    }
}

// For each argument: 1000 blocks, of 777 bytes, then 778 and so on. Then it creates ARGUMENT.done
// and waits for ARGUMENT.go.
static void steps(char **arguments) {
    for (size_t size = 777; *arguments != NULL; arguments++, size++) {
        static void *carried;
        free(carried);
        carried = malloc(55);
        static void *grown;
        grown = realloc(grown, size * 10); // NOLINT(bugprone-suspicious-realloc-usage)
        churn(1000, size);
        char path[64];
        char *end = stpncpy(path, *arguments, 32);
        memcpy(end, ".done", sizeof ".done");
        create(path);
        memcpy(end, ".go", sizeof ".go");
        await(path);
    }
}

// Far more than the ring holds, after the test has done something to the collector.
static void flood(char **arguments) {
    (void)arguments;
    create("started");
    await("go");
    churn(1000000, 777);
    create("finished");
}

static volatile sig_atomic_t interruptions;

static void count_interruption(int number) {
    interruptions += number == SIGINT;
}

// Exits with the number of times that it was interrupted.
static void interrupted(char **arguments) {
    (void)arguments;
    signal(SIGINT, count_interruption);
    create("started");
    while (interruptions == 0) {
        usleep(1000);
    }
    create("interrupted");
    await("go");
    churn(1000, 777);
    exit(interruptions);
}

// Does not compress well.
static void noise(char **arguments) {
    (void)arguments;
    unsigned state = 1;
    for (int i = 0; i < 3000000; i++) {
        churn(1, (size_t)rand_r(&state) % 1000);
    }
    create("finished");
}

static atomic_bool stop;

static void *churn_until_stopped(void *unused) {
    while (!stop) {
        churn(10, 333);
    }
    return unused;
}

static void forks(char **arguments) {
    (void)arguments;
    void *inherited = malloc(55);
    pthread_t thread;
    CHECK(pthread_create(&thread, NULL, churn_until_stopped, NULL) == 0);
    for (int i = 0; i < 30; i++) {
        pid_t child = fork();
        if (child == 0) {
            free(inherited);
            churn(i == 0 ? 500000 : 1, 778);
            _exit(0);
        }
        int status = 0;
        CHECK(waitpid(child, &status, 0) == child && status == 0);
    }
    stop = true;
    pthread_join(thread, NULL);
    churn(600000, 777);
    free(inherited);
}

static pthread_t worker;

static void *churn_at_the_end(void *unused) {
    await("ending");
    churn(300000, 333);
    return unused;
}

static void join_worker(void) {
    create("ending");
    pthread_join(worker, NULL);
}

// The realloc of a block that cannot be read raises a signal in the middle of the call.
static void exits_in_handler(char **arguments) {
    (void)arguments;
    CHECK(pthread_create(&worker, NULL, churn_at_the_end, NULL) == 0);
    CHECK(atexit(join_worker) == 0);
    signal(SIGSEGV, exit); // NOLINT(bugprone-signal-handler,cert-sig30-c,cert-msc54-cpp)
    churn(1000, 777);
    char *unreadable = mmap(NULL, 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    free(realloc(unreadable + 64, 1)); // NOLINT(clang-analyzer-unix.Malloc)
}

static void exits_quickly(char **arguments) {
    blocks(arguments);
    quick_exit(0);
}

static void closes(char **arguments) {
    (void)arguments;
    churn(1000, 777);
    closefrom(0);
    for (int i = 0; i < 20; i++) {
        CHECK(open("own", O_RDWR | O_CREAT | O_APPEND, 0666) == i);
    }
    churn(300000, 777);
    for (int i = 0; i < 20; i++) {
        CHECK(write(i, "x", 1) == 1);
    }
}

int main(int argc, char **argv) {
    CHECK(argc > 1);
    return play_scene(argv, (const Scene[]){{"blocks", blocks},
                                            {"steps", steps},
                                            {"flood", flood},
                                            {"interrupted", interrupted},
                                            {"noise", noise},
                                            {"forks", forks},
                                            {"closes", closes},
                                            {"exits-in-handler", exits_in_handler},
                                            {"exits-quickly", exits_quickly},
                                            {0}});
}
