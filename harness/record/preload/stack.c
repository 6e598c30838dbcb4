#include "record/preload/stack.h"

#include "record/preload/modules.h"
#include "record/preload/readable.h"
#include "record/preload/walk.h"

#include <alloca.h>
#include <string.h>
#include <sys/mman.h>

enum { GUESSES_LOG2 = 16, BUCKETS_LOG2 = 18, ARENA_WORDS = 32 << 20, MAX_GUESSES = 3 };

// Never moved or freed, so that threads read it without a lock.
typedef struct {
    uint32_t number;
    uint32_t next; // in its bucket
    uint32_t reach;
    uint16_t return_count;
    uint16_t check_count;
    Check checks[]; // the returns, then the links
} Known;

// A Known is referred to by its index in `arena`; 0 is none.
typedef struct {
    _Atomic uint32_t guesses[1 << GUESSES_LOG2];
    _Atomic uint32_t buckets[1 << BUCKETS_LOG2];
    uint64_t arena[ARENA_WORDS];
} Tables;

static Tables *tables;
static uint32_t arena_used;
static uint32_t known_count;
static uint32_t stack_depth;
static _Thread_local uint32_t previous;

void stack_reset(uint32_t depth) {
    if (tables != NULL) {
        munmap(tables, sizeof *tables);
        walk_reset(); // the modules of the parent's steps are no longer watched
    }
    tables = mmap(NULL, sizeof *tables, PROT_READ | PROT_WRITE,
                  MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    tables = tables != MAP_FAILED ? tables : NULL;
    stack_depth = depth;
    arena_used = 1;
    known_count = 0;
}

ALWAYS_INLINE Known *known_at(uint32_t index) {
    return (Known *)&tables->arena[index];
}

static uint32_t known_words(uint32_t check_count) {
    return sizeof(Known) / sizeof(uint64_t) + check_count;
}

ALWAYS_INLINE uint64_t mix(uint64_t value) {
    return value * UINT64_C(0x9e3779b97f4a7c15);
}

// The loops have no early exit, which would be mispredicted.
ALWAYS_INLINE bool is_present(const Known *known, const uintptr_t *frame, uintptr_t *end) {
    if (!readable_up_to(end, (uintptr_t)(frame + known->reach))) {
        return false;
    }
    uint64_t difference = 0;
    const Check *check = known->checks;
#pragma GCC unroll 8
    for (uint32_t i = 0; i < known->return_count; i++, check++) {
        difference |= frame[*check >> CHECK_VALUE_BITS] ^ *check;
    }
    for (; check < known->checks + known->check_count; check++) {
        difference |= (frame[*check >> CHECK_VALUE_BITS] - (uintptr_t)frame) ^ *check;
    }
    return (difference & CHECK_VALUE_MASK) == 0;
}

// The first word that differs from a wrong guess says much about the right one.
static uint64_t first_difference(const Known *known, const uintptr_t *frame, uintptr_t end) {
    for (uint32_t i = 0; i < known->return_count; i++) {
        const uintptr_t *slot = frame + (known->checks[i] >> CHECK_VALUE_BITS);
        if ((uintptr_t)slot < end && *slot != (known->checks[i] & CHECK_VALUE_MASK)) {
            return *slot;
        }
    }
    return 0;
}

static uint32_t find_known(uint32_t index, const Walk *walk) {
    for (; index != 0; index = known_at(index)->next) {
        const Known *known = known_at(index);
        if (known->return_count == walk->return_count &&
            known->check_count == walk->return_count + walk->link_count &&
            memcmp(known->checks, walk->returns, walk->return_count * sizeof(Check)) == 0 &&
            memcmp(known->checks + walk->return_count, walk->links,
                   walk->link_count * sizeof(Check)) == 0) {
            break;
        }
    }
    return index;
}

// Spoils the walk. The caller holds the lock.
static void send_stack(Walk *walk, uint32_t number) {
    for (uint32_t i = 0; i < walk->return_count; i++) {
        walk->returns[i] &= CHECK_VALUE_MASK;
        modules_announce(walk->returns[i]);
    }
    ring_send(RECORD_STACK, 0, 0, number, walk->returns, walk->return_count * sizeof(Check));
}

// Sends the stack, and keeps it if it can. Other threads find it only after it is in the ring.
static uint32_t add_known(_Atomic uint32_t *bucket, Walk *walk) {
    uint32_t check_count = walk->return_count + walk->link_count;
    if (bucket == NULL || arena_used + known_words(check_count) > ARENA_WORDS) {
        send_stack(walk, STACK_LATEST);
        return 0;
    }
    uint32_t index = arena_used;
    arena_used += known_words(check_count);
    Known *known = known_at(index);
    *known = (Known){++known_count, *bucket, walk->reach, (uint16_t)walk->return_count,
                     (uint16_t)check_count};
    memcpy(known->checks, walk->returns, walk->return_count * sizeof(Check));
    memcpy(known->checks + walk->return_count, walk->links, walk->link_count * sizeof(Check));
    send_stack(walk, known->number);
    *bucket = index;
    return index;
}

// Returns the stack's index, or 0 if it was sent as STACK_LATEST.
static __attribute__((noinline)) uint32_t identify_by_walking(const uintptr_t *frame) {
    Check *checks = alloca(2 * sizeof(Check) * stack_depth);
    Walk walk = {.returns = checks, .links = checks + stack_depth};
    walk_stack(frame, stack_depth, &walk);
    _Atomic uint32_t *bucket = NULL;
    uint32_t index = 0;
    if (walk.repeatable && tables != NULL) {
        uint64_t hash = 0;
        for (uint32_t i = 0; i < walk.return_count; i++) {
            hash = (hash << 7 | hash >> 57) + mix(walk.returns[i]);
        }
        bucket = &tables->buckets[mix(hash) >> (64 - BUCKETS_LOG2)];
        index = find_known(*bucket, &walk);
    }
    if (index == 0) {
        Detour detour = detour_begin();
        recorder_lock();
        index = add_known(bucket, &walk);
        recorder_unlock();
        detour_end(detour);
    }
    return index;
}

uint32_t stack_identify(const uintptr_t *frame) {
    if (UNLIKELY(stack_depth == 0)) {
        return 0;
    }
    uintptr_t end = readable_end((uintptr_t)frame);
    uint64_t key = mix(frame[1] ^ (uintptr_t)frame << 20) + previous;
    _Atomic uint32_t *guess = NULL;
    for (int tries = 0; LIKELY(tables != NULL) && tries < MAX_GUESSES; tries++) {
        guess = &tables->guesses[mix(key) >> (64 - GUESSES_LOG2)];
        uint32_t index = atomic_load_explicit(guess, memory_order_acquire);
        const Known *known = known_at(index);
        if (UNLIKELY(index == 0)) {
            break;
        }
        if (LIKELY(is_present(known, frame, &end))) {
            previous = index;
            return known->number;
        }
        if ((known->checks[0] & CHECK_VALUE_MASK) != frame[1]) {
            break; // left by another call site
        }
        key = mix(key) + first_difference(known, frame, end);
    }
    previous = identify_by_walking(frame);
    if (previous == 0 || guess == NULL) {
        return STACK_LATEST;
    }
    atomic_store_explicit(guess, previous, memory_order_release);
    return known_at(previous)->number;
}

void stack_forget(uintptr_t start, uintptr_t end) {
    walk_forget(start, end);
    for (uint32_t index = 1; index < arena_used;
         index += known_words(known_at(index)->check_count)) {
        Known *known = known_at(index);
        for (uint32_t i = 0; i < known->return_count; i++) {
            uintptr_t address = known->checks[i] & CHECK_VALUE_MASK;
            if (address > start && address <= end) {
                known->checks[0] &= ~CHECK_VALUE_MASK; // no hook returns to address 0
            }
        }
    }
}
