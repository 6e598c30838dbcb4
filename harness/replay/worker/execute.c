#include "replay/worker/execute.h"

#include "replay/worker/clock.h"
#include "replay/worker/inspect.h"
#include "replay/worker/worker.h"

#include <inttypes.h>
#include <string.h>

// An op with its operands decoded. `wide` and `floor` are constants wherever one is made, so each
// use below compiles to code of its own.
typedef struct {
    void **blocks;
    Unit *units;
    char *nowhere;
    const Op *op;
    const Op *next;
    size_t size;
    size_t align;
    bool wide;
    bool floor;
} Step;

static _Noreturn void run_out(Source source, size_t size) {
    worker_fail(OUTCOME_UNFIT, "%s could not give %zu bytes",
                source == SOURCE_BASE ? "the allocator" : "the strategy ran out of room: it", size);
}

static ALWAYS_INLINE char *keep(const Step *step, Source source, void *block) {
    if (__builtin_expect(block == NULL, 0) && (!step->wide || step->size != 0) && !step->floor) {
        run_out(source, step->size);
    }
    step->blocks[step->op->slot] = block;
    return block;
}

static ALWAYS_INLINE void touch_ends(const Step *step, volatile char *block) {
    if (!step->wide) {
        block[0] = 0;
        block[step->size - 1] = 0;
    }
}

static ALWAYS_INLINE void **handle_of(const Step *step, Source source) {
    return (BIT(source) & HANDLE_SOURCES) != 0 ? &machine.handles[step->op->slot] : NULL;
}

static ALWAYS_INLINE void take(const Step *step, Source source) {
    Unit *unit = &step->units[step->op->unit];
    void *block = step->floor
                      ? step->nowhere
                      : unit_take(unit, source, step->size, step->align, handle_of(step, source));
    touch_ends(step, keep(step, source, block));
}

static ALWAYS_INLINE void give(const Step *step, Source source) {
    void *block = step->blocks[step->op->slot];
    if (step->floor) {
        __asm__ volatile("" : : "r"(block));
    } else {
        void **handle = handle_of(step, source);
        unit_give(&step->units[step->op->unit], source, block, handle != NULL ? *handle : NULL,
                  step->size);
    }
}

static ALWAYS_INLINE void take_text(Step *step, Source source) {
    Unit *unit = &step->units[step->op->unit];
    const char *text = (const char *)step->next;
    keep(step, source,
         step->floor ? memcpy(step->nowhere, text, step->size)
                     : unit_take_text(unit, source, text, step->size, handle_of(step, source)));
    step->next += words_for(step->size);
}

static ALWAYS_INLINE char *resize(const Step *step) {
    void *block = step->blocks[step->op->slot];
    return keep(step, SOURCE_BASE, step->floor ? block : realloc(block, step->size));
}

static ALWAYS_INLINE void move(const Step *step) {
    void *from = step->blocks[step->op->slot];
    void *to = step->blocks[SCRATCH_SLOT];
    step->blocks[step->op->slot] =
        step->floor || step->size == 0 ? to : memcpy(to, from, step->size);
    step->blocks[SCRATCH_SLOT] = from;
    if (machine.handles != NULL) {
        void *handle = machine.handles[step->op->slot];
        machine.handles[step->op->slot] = machine.handles[SCRATCH_SLOT];
        machine.handles[SCRATCH_SLOT] = handle;
    }
}

#define SOURCE_CASES(source)                                                                       \
    case OP_TAKE + (source):                                                                       \
        take(step, source);                                                                        \
        return true;                                                                               \
    case OP_GIVE + (source):                                                                       \
        give(step, source);                                                                        \
        return true;                                                                               \
    case OP_TEXT + (source):                                                                       \
        take_text(step, source);                                                                   \
        return true;

// Returns false for a kind that has no wide form.
static ALWAYS_INLINE bool perform(Step *step, unsigned kind) {
    switch (kind) {
        EACH_SOURCE(SOURCE_CASES)
    case OP_CALLOC:
        touch_ends(step,
                   keep(step, SOURCE_BASE, step->floor ? step->nowhere : calloc(1, step->size)));
        return true;
    case OP_GROW: {
        volatile char *block = resize(step);
        if (!step->wide) {
            block[step->size - 1] = 0;
        }
        return true;
    }
    case OP_SHRINK:
        resize(step);
        return true;
    case OP_ZERO:
        if (!step->floor && step->size != 0) {
            memset(step->blocks[step->op->slot], 0, step->size);
        }
        return true;
    case OP_MOVE:
        move(step);
        return true;
    case OP_KEEP:
        return true;
    default:
        return false;
    }
}

static ALWAYS_INLINE void touch(char *block, uint64_t from, uint64_t to, bool floor) {
    if (!floor) {
        touch_pages(block, from, to);
        return;
    }
    for (; from < to; from += TOUCH_STRIDE) {
        *(volatile char *)block = 0;
    }
}

static ALWAYS_INLINE const Op *perform_wide(const Op *op, bool floor) {
    WideOperands operands;
    memcpy(&operands, op + 1, sizeof operands);
    Step step = {machine.blocks,
                 machine.units,
                 machine.nowhere,
                 op,
                 op + 1 + words_for(sizeof operands),
                 operands.size,
                 operands.align,
                 true,
                 floor};
    perform(&step, op->size);
    touch(machine.blocks[op->slot], operands.touch_from, operands.touch_to, floor);
    return step.next;
}

static ALWAYS_INLINE const Op *request_resource(const Op *op, bool floor) {
    ResourceOperands operands;
    memcpy(&operands, op + 1, sizeof operands);
    Step step = {.blocks = machine.blocks, .op = op, .size = operands.size};
    keep(&step, SOURCE_BASE,
         floor ? machine.nowhere
               : lru_request(&machine.units[op->unit], operands.name, operands.size,
                             operands.touch_to, &machine.handles[op->slot]));
    return op + 1 + words_for(sizeof operands);
}

// What a strategy asks of the base allocator is touched like any other request, so that its unused
// capacity counts in the footprint.
static void *take_touched(void *user, size_t size) {
    (void)user;
    char *block = malloc(size);
    touch_pages(block, 0, block != NULL ? size : 0);
    return block;
}

static void give_touched(void *user, void *block, size_t size) {
    (void)user, (void)size;
    free(block);
}

static void open_unit(uint8_t unit) {
    const Job *job = &shared->job;
    const UnitSpec *spec = &job->shape.units[unit];
    hd_backing backing = {0};
    if (job->pass == PASS_MEMORY) {
        backing = (hd_backing){.alloc = take_touched, .free = give_touched};
    }
    if (!strategies[spec->strategy]->open(&machine.units[unit], spec, backing)) {
        worker_fail(OUTCOME_UNFIT, "%s could not get the memory to start with",
                    strategies[spec->strategy]->name);
    }
}

// The rarer ops, kept out of the loop so that it stays small. Returns NULL to stop the clock.
static ALWAYS_INLINE const Op *perform_rare(const Op *op, bool floor) {
    uint64_t word;
    switch (op->kind) {
    case OP_WIDE:
        return perform_wide(op, floor);
    case OP_RESOURCE:
        return request_resource(op, floor);
    case OP_OPEN:
        if (!floor) {
            open_unit(op->unit);
        }
        return op + 1;
    case OP_RECYCLE:
        if (!floor) {
            strategies[shared->job.shape.units[op->unit].strategy]->recycle(
                &machine.units[op->unit], op->size);
        }
        return op + 1;
    case OP_CLOCK:
        memcpy(&word, op + 1, sizeof word);
        game_clock_set(word);
        return op + 2;
    case OP_ADOPT:
        return inspect_adopt(op);
    case OP_RETIRE:
        inspect_retire(op->slot);
        return op + 1;
    case OP_DROPPED:
        inspect_drop();
        return op + 1;
    case OP_FRAME:
    case OP_LEVEL:
        return shared->job.pass == PASS_LAPS ? NULL : op + 1;
    default:
        return NULL;
    }
}

static __attribute__((noinline)) const Op *rare_real(const Op *op) {
    return perform_rare(op, false);
}

static __attribute__((noinline)) const Op *rare_floor(const Op *op) {
    return perform_rare(op, true);
}

// A comparison costs half of what the switch's jump does, so the commonest kinds are tried first.
static ALWAYS_INLINE const Op *loop(const Op *op, Source busiest, bool floor) {
    Step step = {machine.blocks, machine.units, machine.nowhere, .floor = floor};
    for (;; op = step.next) {
        step.op = op;
        step.next = op + 1;
        step.size = op->size;
        if (op->kind == OP_TAKE + busiest) {
            take(&step, busiest);
        } else if (op->kind == OP_GIVE + busiest) {
            give(&step, busiest);
        } else if (op->kind == OP_TAKE + SOURCE_BASE) {
            take(&step, SOURCE_BASE);
        } else if (op->kind == OP_GIVE + SOURCE_BASE) {
            give(&step, SOURCE_BASE);
        } else if (!perform(&step, op->kind) &&
                   (step.next = floor ? rare_floor(op) : rare_real(op)) == NULL) {
            return op;
        }
    }
}

#define DEFINE_LOOPS(source)                                                                       \
    static const Op *real_##source(const Op *op) {                                                 \
        return loop(op, source, false);                                                            \
    }                                                                                              \
    static const Op *floor_##source(const Op *op) {                                                \
        return loop(op, source, true);                                                             \
    }
#define LIST_LOOPS(source) {real_##source, floor_##source},

EACH_SOURCE(DEFINE_LOOPS)

Loop *execute_loop(Source busiest, bool floor) {
    static Loop *const loops[SOURCE_COUNT][2] = {EACH_SOURCE(LIST_LOOPS)};
    return loops[busiest][floor];
}
