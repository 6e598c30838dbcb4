/* What the five strategies share: where memory comes from, statistics and debug reports.
 *
 * The caller embeds each structure. Fields marked private may change between versions. A structure
 * must not be copied or moved while it is in use. Memory is never zeroed. An alignment is a power
 * of two, or 0 for HD_ALIGN. A request for 0 bytes is served as 1 byte. A request that cannot be
 * served (no memory, an overflowing size, a bad alignment) returns NULL, is counted in `failures`,
 * and changes nothing else.
 *
 * Threads: nothing takes a lock. Use a structure from one thread at a time. Separate structures are
 * independent, unless they share a backing that is not thread-safe, such as an hd_buffer. */
#ifndef HEAPDUEL_BASE_H
#define HEAPDUEL_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Define HD_DEBUG as 1, for the library and for all that includes it, to turn on the debug checks.
 * Each strategy renames a symbol by it, so that a mismatch fails to link. */
#ifndef HD_DEBUG
#define HD_DEBUG 0
#endif

#define HD_ALIGN ((size_t)16)

#ifdef __GNUC__
#define HD_LIKELY(condition) __builtin_expect(!!(condition), 1)
#else
#define HD_LIKELY(condition) (condition)
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef enum hd_misuse {
    HD_DOUBLE_FREE,
    HD_FOREIGN_POINTER,
    HD_STALE_MARK,
    HD_LEAK,
} hd_misuse;

/* Where a structure takes its memory from. Leave `alloc` and `free` NULL for malloc and free. */
typedef struct hd_backing {
    /* Returns NULL, or a block that is aligned at least as a pointer is. */
    void *(*alloc)(void *user, size_t size);
    /* Is told the size that was asked for. May be NULL if the memory is reclaimed otherwise. */
    void (*free)(void *user, void *block, size_t size);
    void *user;
    /* Debug builds only. If it returns, the faulty call does nothing. The default prints to
     * standard error and, except for a leak, aborts. */
    void (*misuse)(void *user, hd_misuse kind, const char *message);
} hd_backing;

typedef struct hd_stats {
    size_t used;       /* bytes handed out, with their rounding */
    size_t peak;       /* the most that `used` has been */
    size_t capacity;   /* bytes that the structure holds */
    uint64_t failures; /* requests that were refused */
} hd_stats;

/* A backing that serves first-fit from memory that the caller owns, and reuses what is freed. A
 * page or chunk that would not fit is made smaller, so that the memory is used to its end. */
typedef struct hd_buffer {
    struct hd_gap *gaps; /* private */
} hd_buffer;

/* `buffer` and `memory` must outlive every structure that is given the result. */
hd_backing hd_buffer_backing(hd_buffer *buffer, void *memory, size_t size);

/* Private: memory taken from a backing, in the order in which it is used. */
typedef struct hd_chain {
    struct hd_chunk *first, *last;
    size_t bytes;
} hd_chain;

/* Private: a rising cursor is always a multiple of this, so that most blocks need no aligning and
 * one allocation waits for the last by a single addition. */
#define HD_GRAIN ((size_t)8)

/* Private. */
static inline size_t hd_alignment(size_t asked) {
    return asked ? asked : HD_ALIGN;
}

/* Private: whether the inline paths handle this alignment. */
static inline bool hd_is_quick(size_t align) {
    return !HD_DEBUG && align - 1 < HD_ALIGN && (align & (align - 1)) == 0;
}

/* Private: takes whole grains from the bottom of [*cursor, end). An empty or overflowing size does
 * not move `next` up, and so is left to the caller's slow path. */
static inline bool hd_bump(uintptr_t *cursor, uintptr_t end, size_t size, size_t align,
                           void **block) {
    uintptr_t start = *cursor + (*cursor & align / 2 & HD_GRAIN);
    uintptr_t next = start + ((size + (HD_GRAIN - 1)) & ~(HD_GRAIN - 1));
    if (HD_LIKELY(hd_is_quick(align) && start < next && next <= end)) {
        *cursor = next;
        *block = (void *)start;
        return true;
    }
    return false;
}

#ifdef __cplusplus
}
#endif
#endif
