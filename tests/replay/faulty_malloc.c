// glibc's malloc with one fault, chosen by $FAULT, for the harness to catch.
#include <signal.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *block, size_t size);
void __libc_free(void *block);

// Faults strike only this size, which nothing but the test traces asks for.
enum { STRUCK_SIZE = 1234 };

static _Alignas(16) char only_block[STRUCK_SIZE + 16];

static bool strikes(const char *fault, size_t size) {
    const char *chosen = getenv("FAULT");
    return size == STRUCK_SIZE && chosen != NULL && strcmp(chosen, fault) == 0;
}

void *malloc(size_t size) {
    if (strikes("crash", size)) {
        raise(SIGSEGV);
    }
    if (strikes("exit", size)) {
        _exit(0);
    }
    if (strikes("hang", size)) {
        pause();
    }
    while (strikes("hog", size)) {
        memset(mmap(NULL, 1 << 20, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), 1, 1 << 20);
    }
    if (strikes("overlap", size) || strikes("misalign", size)) {
        return only_block + strikes("misalign", size);
    }
    return strikes("refuse", size) ? NULL : __libc_malloc(size);
}

void *calloc(size_t count, size_t size) {
    char *block = __libc_calloc(count, size);
    if (strikes("dirty", count * size)) {
        block[100] = 1;
    }
    return block;
}

void *realloc(void *block, size_t size) {
    return strikes("forget", size) ? __libc_calloc(1, size) : __libc_realloc(block, size);
}

void free(void *block) {
    if (block != only_block && block != only_block + 1) {
        __libc_free(block);
    }
}
