// Numbers the worker's resident private anonymous pages, of LAYOUT_PAGE bytes, by rising address.
#pragma once

#include "replay/layout.h"

#include <stdbool.h>

typedef struct {
    uintptr_t start;
    uintptr_t end;
    uint64_t first; // the number of the page at `start`
} PageRun;

typedef struct {
    PageRun *runs;
    size_t run_count;
    size_t capacity;
    uint64_t count;
} Pages;

Pages pages_list(void);
void pages_free(Pages *pages);

// The part of a block that lies on one page.
typedef struct {
    uint64_t page;
    uint32_t offset;
    uint32_t size;
} Piece;

typedef struct {
    const PageRun *run;
    const PageRun *runs_end;
    uintptr_t at;
    uintptr_t end;
} PageWalk;

// Goes through the resident pieces of a range of addresses.
PageWalk pages_walk(const Pages *pages, uintptr_t start, uint64_t size);
bool pages_next(PageWalk *walk, Piece *piece);
