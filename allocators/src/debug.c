#include "debug.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#if HD_DEBUG
#ifdef __has_include
#if __has_include(<sanitizer/asan_interface.h>)
#include <sanitizer/asan_interface.h>
#endif
#if __has_include(<valgrind/memcheck.h>)
#include <valgrind/memcheck.h>
#endif
#endif
#ifndef ASAN_POISON_MEMORY_REGION
#define ASAN_POISON_MEMORY_REGION(block, size) ((void)(block), (void)(size))
#define ASAN_UNPOISON_MEMORY_REGION ASAN_POISON_MEMORY_REGION
#endif
#ifndef VALGRIND_MAKE_MEM_NOACCESS
#define VALGRIND_MAKE_MEM_NOACCESS(block, size) 0
#define VALGRIND_MAKE_MEM_UNDEFINED VALGRIND_MAKE_MEM_NOACCESS
#define VALGRIND_MAKE_MEM_DEFINED VALGRIND_MAKE_MEM_NOACCESS
#endif

void hd_poison(const void *block, size_t size) {
    ASAN_POISON_MEMORY_REGION(block, size);
    (void)VALGRIND_MAKE_MEM_NOACCESS(block, size);
}

void hd_unpoison(const void *block, size_t size) {
    ASAN_UNPOISON_MEMORY_REGION(block, size);
    (void)VALGRIND_MAKE_MEM_UNDEFINED(block, size);
}

void hd_reveal(const void *block, size_t size) {
    ASAN_UNPOISON_MEMORY_REGION(block, size);
    (void)VALGRIND_MAKE_MEM_DEFINED(block, size);
}
#endif

static void deliver(const hd_backing *backing, hd_misuse kind, const char *message) {
    if (backing->misuse) {
        backing->misuse(backing->user, kind, message);
        return;
    }
    fprintf(stderr, "%s\n", message);
    if (kind != HD_LEAK) {
        abort();
    }
}

void hd_report(const hd_backing *backing, hd_misuse kind, const char *owner, const void *pointer) {
    static const char *const faults[] = {
        [HD_DOUBLE_FREE] = "was already freed",
        [HD_FOREIGN_POINTER] = "did not come from here",
        [HD_STALE_MARK] = "is a stale mark: the temporaries under it were dropped",
    };
    char message[160];
    snprintf(message, sizeof message, "%s: %p %s", owner, (void *)pointer, faults[kind]);
    deliver(backing, kind, message);
}

void hd_report_leaks(const hd_backing *backing, const char *owner, size_t count) {
    if (count) {
        char message[160];
        snprintf(message, sizeof message, "%s: destroyed with %lu still in use", owner,
                 (unsigned long)count);
        deliver(backing, HD_LEAK, message);
    }
}

void *hd_debug_resize(void *block, size_t count, size_t size) {
    void *resized = count <= SIZE_MAX / size ? realloc(block, count * size) : NULL;
    if (!resized) {
        fputs("heapduel: malloc has no memory for the HD_DEBUG checks\n", stderr);
        abort();
    }
    return resized;
}

/* An open-addressed set. Addresses are even, which leaves a bit for the state. */
struct hd_ledger {
    size_t capacity, count, live;
    uintptr_t slots[];
};

enum { LIVE = 1, FIRST_CAPACITY = 64 };

static size_t slot_of(const hd_ledger *ledger, uintptr_t address) {
    size_t slot = (size_t)(((uint64_t)address * UINT64_C(0x9e3779b97f4a7c15)) >> 32);
    for (;; slot++) {
        slot &= ledger->capacity - 1;
        if (!ledger->slots[slot] || (ledger->slots[slot] & ~(uintptr_t)LIVE) == address) {
            return slot;
        }
    }
}

static hd_ledger *grown(hd_ledger *old) {
    size_t capacity = old ? old->capacity * 2 : FIRST_CAPACITY;
    hd_ledger *ledger =
        hd_debug_resize(NULL, sizeof *ledger / sizeof(uintptr_t) + capacity, sizeof(uintptr_t));
    *ledger = old ? *old : (hd_ledger){0};
    ledger->capacity = capacity;
    memset(ledger->slots, 0, capacity * sizeof(uintptr_t));
    for (size_t i = 0; old && i < old->capacity; i++) {
        if (old->slots[i]) {
            ledger->slots[slot_of(ledger, old->slots[i] & ~(uintptr_t)LIVE)] = old->slots[i];
        }
    }
    free(old);
    return ledger;
}

void hd_ledger_set(hd_ledger **ledger, const void *pointer, bool live) {
    if (!*ledger || (*ledger)->count * 2 >= (*ledger)->capacity) {
        *ledger = grown(*ledger);
    }
    uintptr_t *slot = &(*ledger)->slots[slot_of(*ledger, (uintptr_t)pointer)];
    (*ledger)->count += *slot == 0;
    (*ledger)->live += (size_t)live - (*slot & LIVE);
    *slot = (uintptr_t)pointer | live;
}

void hd_ledger_retire_all(hd_ledger *ledger) {
    if (ledger) {
        for (size_t i = 0; i < ledger->capacity; i++) {
            ledger->slots[i] &= ~(uintptr_t)LIVE;
        }
        ledger->live = 0;
    }
}

bool hd_ledger_verify(const hd_ledger *ledger, const void *pointer, const hd_backing *backing,
                      const char *owner) {
    uintptr_t entry = ledger ? ledger->slots[slot_of(ledger, (uintptr_t)pointer)] : 0;
    if (!(entry & LIVE)) {
        hd_report(backing, entry ? HD_DOUBLE_FREE : HD_FOREIGN_POINTER, owner, pointer);
    }
    return entry & LIVE;
}

size_t hd_ledger_live(const hd_ledger *ledger) {
    return ledger ? ledger->live : 0;
}

void hd_ledger_free(hd_ledger **ledger) {
    free(*ledger);
    *ledger = NULL;
}
