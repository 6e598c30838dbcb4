#include "replay/worker/baton.h"

#include "replay/worker/worker.h"

#include <errno.h>
#include <malloc.h>
#include <pthread.h>
#include <semaphore.h>
#include <sys/mman.h>
#include <unistd.h>

enum { STACK_BYTES = 1 << 20, WARM_STACK_BYTES = 32 << 10, GLIBC_ARENAS_A_CORE = 8 };

typedef struct {
    sem_t turn;
    pthread_t id;
    char *stack; // NULL until it starts
} Thread;

static Thread *threads;
static void (*thread_body)(void);
static uint32_t holder;
static Thread *ended; // for the next holder to join
static bool finished;

// On one core a hand-over takes microseconds instead of tens of them, and under SCHED_BATCH the
// woken thread waits until its waker sleeps. glibc would size its arenas by that one core.
static void keep_to_one_core(void) {
    mallopt(M_ARENA_MAX, GLIBC_ARENAS_A_CORE * (int)sysconf(_SC_NPROCESSORS_ONLN));
    cpu_set_t core;
    CPU_ZERO(&core);
    CPU_SET((size_t)sched_getcpu(), &core);
    sched_setaffinity(0, sizeof core, &core);
    sched_setscheduler(0, SCHED_BATCH, &(struct sched_param){0});
}

void baton_init(uint32_t count, void (*body)(void)) {
    threads = worker_table(count, sizeof *threads);
    thread_body = body;
    sem_init(&threads[0].turn, 0, 0);
    if (count > 1) {
        keep_to_one_core();
    }
}

static void wait_for_turn(Thread *self) {
    while (sem_wait(&self->turn) != 0 && errno == EINTR) {
    }
    if (ended != NULL) { // by now its allocator cache has been given back
        pthread_join(ended->id, NULL);
        munmap(ended->stack, STACK_BYTES);
        ended = NULL;
    }
}

static void *run(void *self) {
    wait_for_turn(self);
    thread_body();
    return NULL;
}

static void start(Thread *thread) {
    thread->stack = mmap(NULL, STACK_BYTES, PROT_READ | PROT_WRITE,
                         MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (thread->stack == MAP_FAILED) {
        worker_fail_errno("cannot start a thread");
    }
    touch_pages(thread->stack, STACK_BYTES - WARM_STACK_BYTES, STACK_BYTES);
    sem_init(&thread->turn, 0, 0);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstack(&attributes, thread->stack, STACK_BYTES);
    errno = pthread_create(&thread->id, &attributes, run, thread);
    if (errno != 0) {
        worker_fail_errno("cannot start a thread");
    }
}

bool baton_pass(uint32_t thread, bool ends) {
    Thread *self = &threads[holder];
    if (thread != 0 && threads[thread].stack == NULL) {
        start(&threads[thread]);
    }
    holder = thread;
    ended = ends ? self : NULL;
    sem_post(&threads[thread].turn);
    if (!ends) {
        wait_for_turn(self);
    }
    return !ends && !finished;
}

void baton_finish(void) {
    finished = true;
    if (holder != 0) {
        baton_pass(0, true);
    }
}
