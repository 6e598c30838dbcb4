// Built twice, with another NAME and frame size but the same code addresses.
#include <stdlib.h>

void plugin_run(size_t size);

static __attribute__((noinline)) void NAME(size_t size) {
    volatile char frame[FRAME_SIZE];
    frame[0] = 0;
    free(malloc(size));
    frame[0]++;
}

void plugin_run(size_t size) {
    NAME(size);
}
