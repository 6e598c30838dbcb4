#include "record/preload/walk.h"

#include "record/preload/cfi.h"
#include "record/preload/readable.h"

#include <sys/mman.h>
#include <unwind.h>

enum { STEPS_LOG2 = 17, STEPS = 1 << STEPS_LOG2, FORGOTTEN = 1, WORD = sizeof(uintptr_t) };

typedef struct {
    _Atomic uintptr_t address;
    Step step;
} KnownStep;

static _Alignas(1 << 16) KnownStep steps[STEPS];
static size_t step_count;

// The entry of the address, or the empty one where it belongs.
ALWAYS_INLINE KnownStep *probe(uintptr_t address, bool *found) {
    for (size_t i = address * UINT64_C(0x9e3779b97f4a7c15) >> (64 - STEPS_LOG2);; i++) {
        KnownStep *entry = &steps[i % STEPS];
        uintptr_t held = atomic_load_explicit(&entry->address, memory_order_acquire);
        *found = held == address;
        if (LIKELY(*found) || held == 0) {
            return entry;
        }
    }
}

static Step learn_step(uintptr_t address) {
    Detour detour = detour_begin();
    Step step = cfi_find_step(address);
    recorder_lock();
    bool found = false;
    KnownStep *entry = probe(address, &found);
    if (!found && step_count < STEPS / 4 * 3) {
        step_count++;
        entry->step = step;
        entry->address = address;
    }
    recorder_unlock();
    detour_end(detour);
    return step;
}

void walk_reset(void) {
    madvise(steps, sizeof steps, MADV_DONTNEED);
    step_count = 0;
}

void walk_forget(uintptr_t start, uintptr_t end) {
    for (size_t i = 0; i < STEPS; i++) {
        uintptr_t address = atomic_load_explicit(&steps[i].address, memory_order_relaxed);
        if (address > start && address <= end) {
            steps[i].address = FORGOTTEN;
        }
    }
}

typedef struct {
    Walk *walk;
    uintptr_t first;
    uint32_t depth;
} Backtrace;

static _Unwind_Reason_Code add_frame(struct _Unwind_Context *context, void *data) {
    Backtrace *trace = data;
    Walk *walk = trace->walk;
    uintptr_t address = _Unwind_GetIP(context);
    if (address != 0 && (walk->return_count > 0 || address == trace->first)) {
        walk->returns[walk->return_count++] = address & CHECK_VALUE_MASK;
    }
    return walk->return_count < trace->depth ? _URC_NO_REASON : _URC_END_OF_STACK;
}

// With a private copy of libgcc's unwinder, which shares no lock with the game's. libunwind will
// not do: it keeps a pipe, and writes to that descriptor even after the game has reused it.
static void walk_slowly(const uintptr_t *frame, uint32_t depth, Walk *walk) {
    Detour detour = detour_begin();
    *walk = (Walk){.returns = walk->returns, .links = walk->links};
    _Unwind_Backtrace(add_frame, &(Backtrace){walk, frame[1] & CHECK_VALUE_MASK, depth});
    detour_end(detour);
}

ALWAYS_INLINE Check make_check(uintptr_t base, uintptr_t slot, uintptr_t value) {
    return (slot - base) / WORD << CHECK_VALUE_BITS | (value & CHECK_VALUE_MASK);
}

void walk_stack(const uintptr_t *frame, uint32_t depth, Walk *walk) {
    uintptr_t base = (uintptr_t)frame;
    uintptr_t end = readable_end(base);
    uintptr_t sp = base + 2 * WORD;
    uintptr_t fp_slot = base;
    uint32_t count = 0;
    uint32_t link_count = 0;
    bool sound = true;
    for (;;) {
        uintptr_t address = *(const uintptr_t *)(sp - WORD);
        walk->returns[count++] = make_check(base, sp - WORD, address);
        if (count == depth || address <= FORGOTTEN) {
            break;
        }
        bool found = false;
        const KnownStep *known = probe(address, &found);
        Step step = LIKELY(found) ? known->step : learn_step(address);
        uintptr_t from = sp;
        if (step.kind == STEP_FROM_FP) {
            from = *(const uintptr_t *)fp_slot;
            walk->links[link_count++] = make_check(base, fp_slot, from - base);
        } else if (step.kind == STEP_END) {
            break;
        } else if (step.kind == STEP_COMPLEX) {
            walk_slowly(frame, depth, walk);
            return;
        }
        uintptr_t caller_sp = from + (uintptr_t)step.frame_size;
        fp_slot = step.saved_fp != 0 ? caller_sp + (uintptr_t)step.saved_fp : fp_slot;
        sound = caller_sp > sp && fp_slot >= base && (caller_sp | fp_slot) % WORD == 0 &&
                readable_up_to(&end, caller_sp);
        if (UNLIKELY(!sound)) {
            break;
        }
        sp = caller_sp;
    }
    walk->return_count = count;
    walk->link_count = link_count;
    walk->reach = (uint32_t)((sp - base) / WORD);
    walk->repeatable = sound && sp - base < (uintptr_t)WORD << (64 - CHECK_VALUE_BITS);
}
