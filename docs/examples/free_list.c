/* An own strategy: keeps freed blocks of up to 64 bytes on a list, and declines all others. */
#include <heapduel/backend.h>
#include <stdlib.h>

typedef union Block {
    union Block *next;
    _Alignas(16) char bytes[64];
} Block;

static void *start(void) {
    return calloc(1, sizeof(Block *));
}

static void *take(void *state, size_t size, size_t align) {
    Block **list = state;
    Block *block = *list;
    if (size > sizeof(Block) || align > _Alignof(Block)) {
        return NULL;
    }
    if (block == NULL) {
        return malloc(sizeof(Block));
    }
    *list = block->next;
    return block;
}

static void give(void *state, void *block, size_t size) {
    (void)size;
    Block **list = state;
    ((Block *)block)->next = *list;
    *list = block;
}

const hd_backend heapduel_backend = {HD_BACKEND_VERSION, start, take, give, NULL};
