// The recorder's state inside a game, and its way into the ring. Nothing here allocates, keeps a
// descriptor, changes errno or is a point of thread cancellation.
#pragma once

#include "record/protocol.h"

#include <stddef.h>
#include <sys/single_threaded.h>

#define EXPORT __attribute__((visibility("default")))
#define ALWAYS_INLINE static inline __attribute__((always_inline))
#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)

typedef struct {
    bool busy;     // inside a hook: calls that it causes pass through
    bool sampling; // this call's cost is being timed
    uint32_t number;
    uint32_t tick;
    uint32_t countdown; // calls until the next sample
    uint64_t cost_ns;   // not yet in Channel.overhead_ns
    uint64_t overhead_seen_ns;
    void *last_block;
} Thread;

// The kernel zeroes this in the child of a fork, which therefore connects anew.
typedef struct {
    _Alignas(1 << 16) Channel *_Atomic live; // NULL unless events are wanted
    Channel *channel;
    bool finds_strings;
    _Atomic int state;
    _Atomic bool locked;
    int pid;
} Recorder;

extern _Thread_local Thread this_thread;
extern Recorder recorder;

// Connects if this process has not tried yet. False if no collector listens. The caller is busy.
bool recorder_connect(void);
// Notes an orderly end of the process. Later events are still recorded.
void recorder_note_exit(void);
// Ends the recording for a thread that will never return to the hook that it was in. The position
// that it may have taken stays empty, so the other threads would wait for the collector forever.
void recorder_abandon(void);

bool recorder_enter_slowly(void);
// After recorder_enter has refused: enters all the same if the recording is yet to start.
bool recorder_enter_early(void);

// True if the call is to be recorded; recorder_leave must then follow.
ALWAYS_INLINE bool recorder_enter(void) {
    if (UNLIKELY(this_thread.busy)) {
        return false;
    }
    this_thread.busy = true;
    Channel *channel = atomic_load_explicit(&recorder.live, memory_order_acquire);
    return LIKELY(channel != NULL &&
                  atomic_load_explicit(&channel->tick, memory_order_relaxed) == this_thread.tick &&
                  --this_thread.countdown != 0) ||
           recorder_enter_slowly();
}

ALWAYS_INLINE void recorder_leave(void) {
    this_thread.busy = false;
}

// Guards additions to the tables of stacks, steps and modules, which are read without it.
void recorder_lock(void);
void recorder_unlock(void);

// Brackets rare, slow work: its time is taken off the game's, and errno is put back.
typedef struct {
    uint64_t start_ns;
    uint64_t cost_ns;
    int error;
} Detour;

Detour detour_begin(void);
void detour_end(Detour detour);

// Brackets the usual work of a call, which is timed only now and then.
void sample_add(uint64_t start_ns);

ALWAYS_INLINE uint64_t sample_begin(void) {
    return UNLIKELY(this_thread.sampling) ? clock_ns() : 0;
}

ALWAYS_INLINE void sample_end(uint64_t start_ns) {
    if (UNLIKELY(start_ns != 0)) {
        sample_add(start_ns);
    }
}

// Returns when the position is free, or when the collector is gone.
void ring_wait(uint64_t position);

// Takes `count` positions in a row. Each must be filled by ring_put.
ALWAYS_INLINE uint64_t ring_reserve(uint64_t count) {
    Channel *channel = recorder.channel;
    uint64_t position = 0;
    if (__libc_single_threaded) {
        position = atomic_load_explicit(&channel->head, memory_order_relaxed);
        atomic_store_explicit(&channel->head, position + count, memory_order_relaxed);
    } else {
        position = atomic_fetch_add(&channel->head, count);
    }
    uint64_t tail = atomic_load_explicit(&channel->tail, memory_order_acquire);
    if (UNLIKELY(position + count - tail > RING_RECORDS)) {
        ring_wait(position + count - 1);
    }
    return position;
}

ALWAYS_INLINE void ring_put(uint64_t position, RecordOp op, uint64_t address, uint64_t extra,
                            uint64_t size, uint32_t stack) {
    Record *ring = recorder.channel->ring;
    __builtin_prefetch(&ring[(position + 16) % RING_RECORDS], 1);
    Record *record = &ring[position % RING_RECORDS];
    record->address = address;
    record->extra = extra;
    record->size = size;
    record->stack = stack;
    atomic_store_explicit(&record->stamp, record_stamp(position, op, this_thread.number),
                          memory_order_release);
}

// Sends a record with a payload of at most MAX_PAYLOAD bytes.
void ring_send(RecordOp op, uint64_t address, uint64_t extra, uint32_t stack, const void *payload,
               size_t size);
