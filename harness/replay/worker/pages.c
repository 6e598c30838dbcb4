#include "replay/worker/pages.h"

#include "replay/worker/worker.h"

#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { TEXT_BYTES = 2 * PATH_MAX, PAGES_A_QUERY = 16384, FIRST_CAPACITY = 1024 };

// Too large for the stack, which counts in the footprint.
typedef struct {
    char text[TEXT_BYTES + 1];
    unsigned char resident[PAGES_A_QUERY];
} Buffers;

static void grow(Pages *pages) {
    PageRun *runs = worker_table(2 * pages->capacity, sizeof *runs);
    memcpy(runs, pages->runs, pages->run_count * sizeof *runs);
    pages_free(pages);
    pages->runs = runs;
    pages->capacity *= 2;
}

static void add_resident(Pages *pages, uintptr_t start, size_t size) {
    if (pages->run_count == 0 || pages->runs[pages->run_count - 1].end != start) {
        if (pages->run_count == pages->capacity) {
            grow(pages);
        }
        pages->runs[pages->run_count++] = (PageRun){start, start, pages->count};
    }
    pages->runs[pages->run_count - 1].end += size;
    pages->count += size / LAYOUT_PAGE;
}

static void add_mapping(Pages *pages, uintptr_t start, uintptr_t end, unsigned char *resident) {
    size_t page = (size_t)getpagesize();
    for (; start < end; start += PAGES_A_QUERY * page) {
        size_t count = (end - start) / page < PAGES_A_QUERY ? (end - start) / page : PAGES_A_QUERY;
        // An allocator's own thread may have unmapped it meanwhile.
        if (mincore((void *)start, count * page, resident) != 0) {
            continue;
        }
        for (size_t i = 0; i < count; i++) {
            if ((resident[i] & 1) != 0) {
                add_resident(pages, start + i * page, page);
            }
        }
    }
}

static void add_line(Pages *pages, char *line, unsigned char *resident) {
    uintptr_t start = strtoull(line, &line, 16);
    uintptr_t end = strtoull(line + 1, &line, 16);
    if (strncmp(line, " rw-p ", 6) == 0 && strstr(line, " 00:00 0 ") != NULL &&
        strstr(line, "[stack]") == NULL) {
        add_mapping(pages, start, end, resident);
    }
}

Pages pages_list(void) {
    int maps = open("/proc/self/maps", O_RDONLY);
    if (maps < 0) {
        worker_fail_errno("cannot read the heap's pages from /proc");
    }
    Pages pages = {.runs = worker_table(FIRST_CAPACITY, sizeof(PageRun)),
                   .capacity = FIRST_CAPACITY};
    Buffers *buffers = worker_table(1, sizeof *buffers);
    size_t kept = 0;
    for (ssize_t got; (got = read(maps, buffers->text + kept, TEXT_BYTES - kept)) > 0;) {
        buffers->text[kept + (size_t)got] = '\0';
        char *line = buffers->text;
        for (char *end; (end = strchr(line, '\n')) != NULL; line = end + 1) {
            *end = '\0';
            add_line(&pages, line, buffers->resident);
        }
        kept = strlen(line);
        memmove(buffers->text, line, kept);
        shared->heartbeat++;
    }
    worker_table_free(buffers, 1, sizeof *buffers);
    close(maps);
    return pages;
}

void pages_free(Pages *pages) {
    worker_table_free(pages->runs, pages->capacity, sizeof *pages->runs);
}

PageWalk pages_walk(const Pages *pages, uintptr_t start, uint64_t size) {
    size_t low = 0;
    for (size_t high = pages->run_count; low < high;) {
        size_t middle = (low + high) / 2;
        if (pages->runs[middle].end <= start) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return (PageWalk){pages->runs + low, pages->runs + pages->run_count, start, start + size};
}

bool pages_next(PageWalk *walk, Piece *piece) {
    walk->run += walk->run < walk->runs_end && walk->run->end <= walk->at;
    if (walk->run == walk->runs_end) {
        return false;
    }
    uintptr_t at = walk->at > walk->run->start ? walk->at : walk->run->start;
    if (at >= walk->end) {
        return false;
    }
    uintptr_t page_end = (at / LAYOUT_PAGE + 1) * LAYOUT_PAGE;
    walk->at = walk->end < page_end ? walk->end : page_end;
    *piece = (Piece){walk->run->first + (at - walk->run->start) / LAYOUT_PAGE,
                     (uint32_t)(at % LAYOUT_PAGE), (uint32_t)(walk->at - at)};
    return true;
}
