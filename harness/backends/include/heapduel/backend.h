/* Your own strategy as a backend. Build a shared object that defines `heapduel_backend`, and give
 * its path to `heapduel run --backends`, with "+ALLOCATOR" after it for a base other than glibc.
 *
 * One thread makes all calls. malloc is the base allocator, and its time and memory are charged. */
#ifndef HEAPDUEL_BACKEND_H
#define HEAPDUEL_BACKEND_H

#include <stddef.h>

#define HD_BACKEND_VERSION 1

#ifdef __cplusplus
extern "C" {
#endif

typedef struct hd_backend {
    unsigned version; /* HD_BACKEND_VERSION */
    /* Returns the state that the others are given. It is timed. May be NULL. */
    void *(*start)(void);
    /* `size` may be 0, and `align` is a power of two. Returning NULL passes the request on to the
     * base allocator. A realloc becomes an alloc, a copy and a free. */
    void *(*alloc)(void *state, size_t size, size_t align);
    /* Is told the size that was asked for. */
    void (*free)(void *state, void *block, size_t size);
    /* Called at a frame or level mark where no block that it was offered is live. May be NULL. */
    void (*reset)(void *state);
} hd_backend;

extern const hd_backend heapduel_backend;

#ifdef __cplusplus
}
#endif
#endif
