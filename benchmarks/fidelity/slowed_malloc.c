// glibc's malloc, which spends a further $DELAY_NS in every 1,024th call: a planted slowdown.
#include <stdlib.h>
#include <time.h>

void *__libc_malloc(size_t size);

// Not clock_gettime, through which the worker shows the game's time.
static long long now_ns(void) {
    struct timespec now;
    timespec_get(&now, TIME_UTC);
    return now.tv_sec * 1000000000LL + now.tv_nsec;
}

void *malloc(size_t size) {
    static unsigned calls;
    if (++calls % 1024 == 0) {
        const char *delay = getenv("DELAY_NS");
        long long end = now_ns() + (delay != NULL ? strtoll(delay, NULL, 10) : 0);
        while (now_ns() < end) {
        }
    }
    return __libc_malloc(size);
}
