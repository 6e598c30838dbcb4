/* ROHeap: for data that is loaded once, then only read, then dropped whole.
 *
 *     [page][page    ][blocks --> |cursor   end| <-- text][kept page    ]     [large] [large]
 *
 * Blocks aligned to 8 or more rise from the bottom of a page, in multiples of 8 bytes. The others
 * are packed down from its top. Blocks have no headers and are not freed one by one. base.h has the
 * rules on failure and threads.
 */
#ifndef HEAPDUEL_ROHEAP_H
#define HEAPDUEL_ROHEAP_H

#include "base.h"

#if HD_DEBUG
#define hd_roheap_alloc_slow hd_roheap_alloc_slow_debug
#endif

#ifdef __cplusplus
extern "C" {
#endif

#define HD_ROHEAP_PAGE_SIZE ((size_t)64 * 1024)

typedef struct hd_roheap_config {
    /* Pages start at 1 KiB and double up to this size. 0 picks HD_ROHEAP_PAGE_SIZE. */
    size_t page_size;
    hd_backing backing;
} hd_roheap_config;

typedef struct hd_roheap { /* private */
    uintptr_t cursor, end;
    struct hd_chunk *page;
    hd_chain pages, large;
    hd_chain spares; /* large blocks from before the last reset */
    size_t page_size;
    size_t used_elsewhere; /* in earlier pages and large blocks */
    size_t peak;
    uint64_t failures;
    hd_backing backing;
} hd_roheap;

/* Takes no memory yet. `config` may be NULL. */
void hd_roheap_init(hd_roheap *heap, const hd_roheap_config *config);

/* Drops every block, and keeps the pages for reuse. Blocks larger than a page become spares, for
 * requests of the same size. Spares are freed before the heap asks its backing for anything, so
 * they never raise its peak capacity, and at the next reset. Resetting an empty heap does nothing.
 */
void hd_roheap_reset(hd_roheap *heap);

/* Drops every block and gives all memory back. The heap can be used again, or forgotten. */
void hd_roheap_free_all(hd_roheap *heap);

hd_stats hd_roheap_stats(const hd_roheap *heap);

/* Whether the heap's invariants hold. O(pages). */
bool hd_roheap_check(const hd_roheap *heap);

/* Private. */
void *hd_roheap_alloc_slow(hd_roheap *heap, size_t size, size_t align);

/* O(1). A request larger than a page gets a block of its own. */
static inline void *hd_roheap_alloc(hd_roheap *heap, size_t size, size_t align) {
    void *block;
    align = hd_alignment(align);
    if (align < HD_GRAIN) {
        uintptr_t start = (heap->end - size) & ~(uintptr_t)(align - 1);
        if (HD_LIKELY(hd_is_quick(align) && size - 1 < heap->end - heap->cursor)) {
            heap->end = start;
            return (void *)start;
        }
    } else if (hd_bump(&heap->cursor, heap->end, size, align, &block)) {
        return block;
    }
    return hd_roheap_alloc_slow(heap, size, align);
}

#ifdef __cplusplus
}
#endif
#endif
