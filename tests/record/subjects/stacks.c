// Scenes about call stacks.
#include "check.h"
#include "stack_size.h"

#define UNW_LOCAL_ONLY
#include <alloca.h>
#include <dlfcn.h>
#include <libunwind.h>
#include <link.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <ucontext.h>

#define FRAME static __attribute__((noinline)) void

static int depth;
static _Thread_local unsigned seed;
static _Thread_local int levels;

FRAME probe(void) {
    void *addresses[128];
    uint64_t offsets[128];
    int count = unw_backtrace(addresses, depth);
    for (int i = 0; i < count; i++) {
        struct dl_find_object module;
        CHECK(_dl_find_object(addresses[i], &module) == 0);
        offsets[i] = (uintptr_t)addresses[i] - module.dlfo_link_map->l_addr;
    }
    free(malloc(size_for_stack(offsets, (size_t)count)));
}

// NOLINTBEGIN(misc-no-recursion)
static void descend(void);

FRAME plain(void) {
    descend();
}

FRAME wide(void) {
    volatile char frame[5000];
    frame[0] = 0;
    descend();
    frame[0]++;
}

FRAME huge(void) {
    volatile char frame[600000];
    frame[0] = 0;
    probe();
    frame[0]++;
}

// Found through the frame pointer. What earlier calls left in its space can pass for a stack.
FRAME elastic(void) {
    volatile char *frame = alloca(16 * (1 + (size_t)rand_r(&seed) % 8));
    frame[0] = 0;
    descend();
}

// Its unwind table holds expressions.
FRAME realigned(void) {
    _Alignas(256) volatile char fixed[256];
    volatile char *frame = alloca(1 + (size_t)rand_r(&seed) % 64);
    fixed[0] = frame[0] = 0;
    descend();
    fixed[0]++;
}

static int compare(const void *left, const void *right) {
    descend();
    return left != right;
}

FRAME through_libc(void) {
    qsort((char[2]){0}, 2, 1, compare);
}

FRAME through_signal(void) {
    raise(SIGUSR1);
}

static void descend(void) {
    static void (*const usual[])(void) = {plain, wide, elastic, through_libc};
    static void (*const rare[])(void) = {realigned, huge, through_signal};
    int choice = rand_r(&seed);
    if (levels-- <= 0) {
        probe();
    } else if (choice % 50 == 0) {
        rare[choice / 50 % 3]();
    } else {
        usual[choice / 50 % 4]();
    }
}
// NOLINTEND(misc-no-recursion)

static void on_signal(int number) {
    (void)number;
    descend();
}

static void *wander(void *start) {
    seed = start != NULL;
    for (int i = 0; i < STACK_PROBES / 2; i++) {
        levels = rand_r(&seed) % (i % 4 == 0 ? 14 : 4);
        descend();
    }
    return NULL;
}

// Argument: the depth that is recorded.
static void random_paths(char **arguments) {
    depth = (int)strtol(arguments[0], NULL, 10);
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = on_signal, .sa_flags = SA_NODEFER}, NULL);
    pthread_attr_t roomy;
    pthread_attr_init(&roomy);
    pthread_attr_setstacksize(&roomy, 4 << 20);
    pthread_t thread;
    CHECK(pthread_create(&thread, &roomy, wander, arguments) == 0);
    wander(NULL);
    pthread_join(thread, NULL);
}

FRAME allocate(void) {
    free(malloc(777));
}

FRAME in_fiber(void) {
    for (int i = 0; i < 10; i++) {
        allocate();
    }
}

// On a small stack between two pages that cannot be read.
static void run_fiber(void (*function)(void)) {
    size_t page = (size_t)getpagesize();
    char *memory = mmap(NULL, 6 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    CHECK(mprotect(memory + page, 4 * page, PROT_READ | PROT_WRITE) == 0);
    ucontext_t home;
    ucontext_t fiber;
    getcontext(&fiber);
    fiber.uc_stack = (stack_t){.ss_sp = memory + page, .ss_size = 4 * page};
    fiber.uc_link = &home;
    makecontext(&fiber, function, 0);
    CHECK(swapcontext(&home, &fiber) == 0);
    munmap(memory, 6 * page);
}

static void fiber(char **arguments) {
    (void)arguments;
    run_fiber(in_fiber);
}

#ifdef __x86_64__
// Their unwind tables lie: about the size of the frame, and about the frame pointer.
void call_with_wrong_size(void (*function)(void));
void call_with_wrong_pointer(void (*function)(void));
__asm__(".text\n"
        "call_with_wrong_size: .cfi_startproc; push %rbp; .cfi_def_cfa_offset 2048\n"
        "call *%rdi; pop %rbp; ret; .cfi_endproc\n"
        "call_with_wrong_pointer: .cfi_startproc; push %rbp; .cfi_def_cfa %rbp, 16\n"
        "movabs $0x7ff000000000000, %rbp; call *%rdi; pop %rbp; ret; .cfi_endproc\n");

FRAME under_liars(void) {
    call_with_wrong_size(allocate);
    call_with_wrong_pointer(allocate);
}

// Four blocks under wrong tables, and one under generated code.
static void odd_frames(char **arguments) {
    (void)arguments;
    under_liars();
    run_fiber(under_liars);
    // push %rbp; xor %ebp, %ebp; call *%rdi; pop %rbp; ret
    static const unsigned char code[] = {0x55, 0x31, 0xed, 0xff, 0xd7, 0x5d, 0xc3};
    void *page = mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    memcpy(page, code, sizeof code);
    CHECK(mprotect(page, 4096, PROT_READ | PROT_EXEC) == 0);
    void (*generated)(void (*)(void)) = NULL;
    memcpy(&generated, &page, sizeof page);
    generated(allocate);
}
#endif

int main(int argc, char **argv) {
    CHECK(argc > 1);
    return play_scene(argv, (const Scene[]){{"random-paths", random_paths},
                                            {"fiber", fiber},
#ifdef __x86_64__
                                            {"odd-frames", odd_frames},
#endif
                                            {0}});
}
