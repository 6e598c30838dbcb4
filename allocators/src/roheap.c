#include <heapduel/roheap.h>

#include "chain.h"
#include "debug.h"

enum { FIRST_PAGE_SIZE = 1024, SPARES_SEARCHED = 64 };

void hd_roheap_init(hd_roheap *heap, const hd_roheap_config *config) {
    *heap = (hd_roheap){.page_size = HD_ROHEAP_PAGE_SIZE};
    if (config) {
        heap->backing = config->backing;
        if (config->page_size) {
            heap->page_size = hd_align_up(hd_min(config->page_size, HD_SIZE_MAX), HD_ALIGN);
        }
    }
}

static size_t used(const hd_roheap *heap) {
    size_t page_size = heap->page ? heap->page->end - heap->page->begin : 0;
    return heap->used_elsewhere + page_size - (heap->end - heap->cursor);
}

static void open_page(hd_roheap *heap, hd_chunk *page) {
    heap->page = page;
    heap->cursor = page ? page->begin : 0;
    heap->end = page ? page->end : 0;
}

/* Only the same size will do: a looser fit strands memory, and on mixed sizes costs more faults. */
static hd_chunk *large_chunk(hd_roheap *heap, size_t size, size_t align) {
    hd_chunk *previous = NULL;
    hd_chunk *spare = heap->spares.first;
    for (int i = 0; spare && i < SPARES_SEARCHED; i++, previous = spare, spare = spare->next) {
        if (spare->end - spare->begin == size && spare->begin % align == 0) {
            return hd_chain_move(&heap->large, &heap->spares, previous);
        }
    }
    hd_chain_free(&heap->spares, &heap->backing);
    return hd_chain_add(&heap->large, &heap->backing, size, align);
}

static void *alloc_large(hd_roheap *heap, size_t size, size_t align) {
    hd_chunk *chunk = large_chunk(heap, size, align);
    if (!chunk) {
        return NULL;
    }
    heap->used_elsewhere += size;
    hd_unpoison((void *)chunk->begin, size);
    return (void *)chunk->begin;
}

/* The next kept page that holds `needed` bytes, or a new one. Only the first few are small. */
static hd_chunk *next_page(hd_roheap *heap, size_t needed) {
    for (hd_chunk *page = heap->page ? heap->page->next : NULL; page; page = page->next) {
        if (page->end - page->begin >= needed) {
            return page;
        }
    }
    hd_chain_free(&heap->spares, &heap->backing);
    const hd_chunk *last = heap->pages.last;
    size_t size = last ? (last->end - last->begin) * 2 : FIRST_PAGE_SIZE;
    size = hd_chain_fit(&heap->backing, hd_min(size, heap->page_size), HD_ALIGN);
    size = hd_max(size & ~(HD_ALIGN - 1), hd_align_up(needed, HD_ALIGN));
    return hd_chain_add(&heap->pages, &heap->backing, size, HD_ALIGN);
}

static void *carve(hd_roheap *heap, size_t size, size_t align) {
    return align < HD_GRAIN ? hd_carve_down(heap->cursor, &heap->end, size, align)
                            : hd_carve_up(&heap->cursor, heap->end, size, align);
}

static void *alloc(hd_roheap *heap, size_t size, size_t align) {
    void *block = carve(heap, size, align);
    if (block) {
        return block;
    }
    size_t needed = size + (align - hd_min(align, HD_ALIGN));
    if (needed > heap->page_size) {
        return alloc_large(heap, size, align);
    }
    hd_chunk *page = next_page(heap, needed);
    if (!page) {
        return NULL;
    }
    heap->used_elsewhere = used(heap);
    open_page(heap, page);
    return carve(heap, size, align);
}

void *hd_roheap_alloc_slow(hd_roheap *heap, size_t size, size_t align) {
    void *block = hd_normalize(&size, &align) ? alloc(heap, size, align) : NULL;
    heap->failures += !block;
    return block;
}

void hd_roheap_reset(hd_roheap *heap) {
    if (used(heap) == 0) {
        return;
    }
    heap->peak = hd_max(heap->peak, used(heap));
    heap->used_elsewhere = 0;
    hd_chain_free(&heap->spares, &heap->backing);
    heap->spares = heap->large;
    heap->large = (hd_chain){0};
    hd_chain_poison(&heap->spares);
    hd_chain_poison(&heap->pages);
    open_page(heap, heap->pages.first);
}

void hd_roheap_free_all(hd_roheap *heap) {
    hd_roheap_reset(heap);
    hd_chain_free(&heap->spares, &heap->backing);
    hd_chain_free(&heap->pages, &heap->backing);
    open_page(heap, NULL);
}

hd_stats hd_roheap_stats(const hd_roheap *heap) {
    return (hd_stats){.used = used(heap),
                      .peak = hd_max(heap->peak, used(heap)),
                      .capacity = heap->pages.bytes + heap->large.bytes + heap->spares.bytes,
                      .failures = heap->failures};
}

bool hd_roheap_check(const hd_roheap *heap) {
    if (!hd_chain_check(&heap->pages, heap->page) || !hd_chain_check(&heap->large, NULL) ||
        !hd_chain_check(&heap->spares, NULL)) {
        return false;
    }
    const hd_chunk *page = heap->page;
    bool cursor_in_page =
        page ? page->begin <= heap->cursor && heap->cursor <= heap->end && heap->end <= page->end
             : !heap->cursor && !heap->end && !heap->pages.first;
    return cursor_in_page && heap->cursor % HD_GRAIN == 0 &&
           heap->used_elsewhere >= heap->large.bytes &&
           used(heap) <= heap->pages.bytes + heap->large.bytes;
}
