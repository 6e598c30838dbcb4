/* Memory from a backing, as chunks in a chain. */
#ifndef HEAPDUEL_CHAIN_H
#define HEAPDUEL_CHAIN_H

#include <heapduel/base.h>

/* Sizes above this are refused, so that adding two sizes and a header cannot overflow. */
#define HD_SIZE_MAX ((size_t)PTRDIFF_MAX - 4096)

/* The header at the start of what the backing gave. [begin, end) is the aligned payload. */
typedef struct hd_chunk {
    struct hd_chunk *next;
    size_t bytes;
    uintptr_t begin, end;
} hd_chunk;

static inline bool hd_is_alignment(size_t align) {
    return align != 0 && (align & (align - 1)) == 0 && align <= HD_SIZE_MAX;
}

static inline uintptr_t hd_align_up(uintptr_t value, size_t align) {
    return (value + (align - 1)) & ~(uintptr_t)(align - 1);
}

static inline size_t hd_min(size_t a, size_t b) {
    return a < b ? a : b;
}

static inline size_t hd_max(size_t a, size_t b) {
    return a > b ? a : b;
}

/* Gives an empty size and alignment their meaning. False if the request is impossible. */
static inline bool hd_normalize(size_t *size, size_t *align) {
    *size = hd_max(*size, 1);
    *align = hd_alignment(*align);
    return *size <= HD_SIZE_MAX && hd_is_alignment(*align);
}

/* Take an aligned block from one end of [low, high), or return NULL. `low` moves by whole grains.
 */
void *hd_carve_up(uintptr_t *low, uintptr_t high, size_t size, size_t align);
void *hd_carve_down(uintptr_t low, uintptr_t *high, size_t size, size_t align);

void *hd_backing_alloc(const hd_backing *backing, size_t size);
void hd_backing_free(const hd_backing *backing, void *block, size_t size);

/* The largest block that the backing can give now, or SIZE_MAX if only asking would tell. */
size_t hd_backing_room(const hd_backing *backing);

/* `size`, or less if the backing is known to have no room for a chunk with that payload. */
size_t hd_chain_fit(const hd_backing *backing, size_t size, size_t align);

/* Appends a chunk with a poisoned payload of `size` bytes, or returns NULL. */
hd_chunk *hd_chain_add(hd_chain *chain, const hd_backing *backing, size_t size, size_t align);

/* Moves the chunk after `previous`, or the first if that is NULL, to the end of `to`. */
hd_chunk *hd_chain_move(hd_chain *to, hd_chain *from, hd_chunk *previous);

void hd_chain_poison(const hd_chain *chain);
void hd_chain_free(hd_chain *chain, const hd_backing *backing);

/* Whether the chain is consistent, and holds `member` unless that is NULL. */
bool hd_chain_check(const hd_chain *chain, const hd_chunk *member);

#endif
