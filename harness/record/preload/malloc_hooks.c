#include "record/preload/allocator.h"

#include <errno.h>
#include <link.h>
#include <malloc.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

Allocator next_allocator;
static bool outermost;
static Dl_info first_malloc;

void find_next(void *function, const char *name) {
    void *address = dlsym(RTLD_NEXT, name);
    memcpy(function, &address, sizeof address);
}

bool is_first_definition(const char *name, Dl_info *first) {
    const ElfW(Sym) *symbol = NULL;
    dladdr1(dlsym(RTLD_DEFAULT, name), first, (void **)&symbol, RTLD_DL_SYMENT);
    // A program that takes a function's address may have a stub for it, which defines nothing.
    return first->dli_fname == modules_own_path() ||
           (symbol != NULL && symbol->st_shndx == SHN_UNDEF);
}

// A dlsym that succeeds does not allocate, and libc has all of these.
void allocator_resolve(void) {
    if (next_allocator.pvalloc == NULL) {
        find_next(&next_allocator.malloc, "malloc");
        find_next(&next_allocator.calloc, "calloc");
        find_next(&next_allocator.realloc, "realloc");
        find_next(&next_allocator.free, "free");
        find_next(&next_allocator.memalign, "memalign");
        find_next(&next_allocator.aligned_alloc, "aligned_alloc");
        find_next(&next_allocator.posix_memalign, "posix_memalign");
        find_next(&next_allocator.valloc, "valloc");
        find_next(&next_allocator.pvalloc, "pvalloc");
        outermost = is_first_definition("malloc", &first_malloc);
    }
}

bool allocator_is_outermost(void) {
    return outermost;
}

const char *allocator_interloper(void) {
    return outermost ? "" : first_malloc.dli_fname;
}

EXPORT void *malloc(size_t size) {
    return allocator_malloc(size);
}

EXPORT void free(void *block) {
    allocator_free(block);
}

EXPORT void *calloc(size_t count, size_t size) {
    bool recording = recorder_enter();
    void *block = next_allocator.calloc(count, size);
    return allocator_note(recording, RECORD_CALLOC, block, count * size, 0);
}

// The old address is given up and the new one taken somewhere inside the call, so the record says
// which positions the call spans, and the collector finds its place among them.
ALWAYS_INLINE void *record_move(void *block, size_t size) {
    uint64_t sample = sample_begin();
    uint32_t stack = stack_identify(HOOK_FRAME());
    size_t large_size = large_remove(block);
    if (UNLIKELY(recorder.finds_strings)) {
        texts_take(block, true);
    }
    uint64_t position = ring_reserve(1);
    sample_end(sample);
    void *moved = next_allocator.realloc(block, size);
    if (LIKELY(moved != NULL)) {
        uint64_t during = recorder.channel->head - position - 1;
        ring_put(position, RECORD_REALLOC, (uintptr_t)block, (uintptr_t)moved,
                 size | during << SIZE_BITS, stack);
        large_add(moved, size);
    } else if (size == 0) {
        ring_put(position, RECORD_FREE, (uintptr_t)block, 0, 0, 0);
    } else {
        ring_put(position, RECORD_NOTHING, 0, 0, 0, 0);
        large_add(block, large_size);
    }
    recorder_leave();
    return moved;
}

ALWAYS_INLINE void *reallocate(void *block, size_t size) {
    bool recording = recorder_enter();
    if (recording && block != NULL) {
        return record_move(block, size);
    }
    return allocator_note(recording, RECORD_ALLOC, next_allocator.realloc(block, size), size, 0);
}

EXPORT void *realloc(void *block, size_t size) {
    return reallocate(block, size);
}

EXPORT void *reallocarray(void *block, size_t count, size_t size) {
    size_t total = 0;
    if (__builtin_mul_overflow(count, size, &total)) {
        errno = ENOMEM;
        return NULL;
    }
    return reallocate(block, total);
}

EXPORT void *memalign(size_t align, size_t size) {
    bool recording = recorder_enter();
    void *block = next_allocator.memalign(align, size);
    return allocator_note(recording, RECORD_ALLOC, block, size, align);
}

EXPORT void *aligned_alloc(size_t align, size_t size) {
    bool recording = recorder_enter();
    void *block = next_allocator.aligned_alloc(align, size);
    return allocator_note(recording, RECORD_ALLOC, block, size, align);
}

EXPORT int posix_memalign(void **block, size_t align, size_t size) {
    bool recording = recorder_enter();
    int failure = next_allocator.posix_memalign(block, align, size);
    allocator_note(recording, RECORD_ALLOC, failure == 0 ? *block : NULL, size, align);
    return failure;
}

EXPORT void *valloc(size_t size) {
    bool recording = recorder_enter();
    void *block = next_allocator.valloc(size);
    return allocator_note(recording, RECORD_ALLOC, block, size, (size_t)getpagesize());
}

EXPORT void *pvalloc(size_t size) {
    bool recording = recorder_enter();
    size_t page = (size_t)getpagesize();
    void *block = next_allocator.pvalloc(size);
    return allocator_note(recording, RECORD_ALLOC, block, (size + page - 1) & -page, page);
}

// mimalloc has its own strdup and strndup, which do not call malloc.
ALWAYS_INLINE char *copy_text(const char *text, size_t length) {
    char *copy = outermost ? allocator_malloc(length + 1) : malloc(length + 1);
    if (copy != NULL) {
        memcpy(copy, text, length);
        copy[length] = '\0';
    }
    return copy;
}

EXPORT char *strdup(const char *text) {
    return copy_text(text, strlen(text));
}

EXPORT char *strndup(const char *text, size_t limit) {
    return copy_text(text, strnlen(text, limit));
}
