// What the library inside a game and the collector share.
//
// Each process makes one Channel in System V shared memory, which needs no descriptor and is not
// held to a file size limit. It sends a Greeting to the socket named like the preloaded library
// plus SOCKET_SUFFIX, and waits for one byte. From then on its threads append to one ring, and
// their positions in it are the order of events.
#pragma once

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <time.h>

#define SOCKET_SUFFIX ".socket"

enum {
    PROTOCOL_VERSION = 1,
    RING_LOG2 = 18,
    RING_RECORDS = 1 << RING_LOG2,
    MAX_STACK_DEPTH = 128,
    MAX_PATH = 4096,
    MAX_PAYLOAD = MAX_PATH + 64,
    MAX_TEXT_BLOCK = 1 << 16,
    THREAD_BITS = 20,
    SIZE_BITS = 44,
};

// A stack that has no number of its own: the one that this thread sent last.
#define STACK_LATEST UINT32_MAX

#define OPENED_TO_WRITE UINT64_MAX

// "Payload" means that `size` bytes follow in RECORD_DATA records.
typedef enum {
    RECORD_ALLOC,   // address, size, stack; extra: the alignment or 0
    RECORD_CALLOC,  // the same, zeroed
    RECORD_FREE,    // address; takes its position before the call
    RECORD_REALLOC, // address, size, stack; extra: the new address. Takes its position before the
                    // call; above SIZE_BITS, `size` counts the positions taken during the call.
    RECORD_NOTHING, // the position of a realloc that failed
    RECORD_TOUCHED, // address; size: the block's resident bytes
    RECORD_CLOCK,   // address: clock_ns(); extra: Channel.overhead_ns
    RECORD_STACK,   // stack: its number; payload: return addresses, the innermost first
    RECORD_MODULE,  // address, extra: its start and end; payload: a ModulePayload
    RECORD_UNLOAD,  // address: the start of a module that is gone
    RECORD_EXEC,    // address: ExecFlags; payload: the path of a program about to start
    RECORD_NOTE, // address: an hd_note. Up to HD_NOTE_RENAME, extra: the block; stack; payload: a
                 // RequestPayload. Otherwise extra: a lifetime; payload: a name
    RECORD_OPEN, // address: the file's identity; extra: its size, or OPENED_TO_WRITE; stack;
                 // payload: its path
    RECORD_FRAME,
    RECORD_TEXT, // address, size: a block that holds a text; extra: its identity
    RECORD_DATA,
} RecordOp;

typedef struct {
    uint64_t bias;
    char path[MAX_PATH];
} ModulePayload;

typedef struct {
    uint64_t owner;
    uint64_t size;
    uint64_t detail; // the alignment, the identity or the old block
} RequestPayload;

typedef enum {
    EXEC_REPLACES = 1,
    EXEC_SEARCHES = 2,
    EXEC_DROPS_PRELOAD = 4,
    EXEC_FAILED = 8,
} ExecFlags;

typedef struct {
    union {
        struct {
            uint64_t address;
            uint64_t extra;
            uint64_t size;
        };
        unsigned char data[24];
    };
    uint32_t stack;
    _Atomic uint32_t stamp; // written last; see record_stamp
} Record;

typedef enum { MODE_WAITING, MODE_RECORDING, MODE_STOPPED } ChannelMode;

// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): keeps the writers' cache lines apart
typedef struct {
    // Written by the game.
    uint64_t born_ns;
    char program[MAX_PATH];       // its path
    char malloc_owner[256];       // the module that takes malloc calls before the recorder, or ""
    _Atomic uint64_t overhead_ns; // how much the recorder has delayed the game
    _Atomic uint64_t exit_ns;     // 0 unless it ended in an orderly way
    _Atomic uint32_t threads;
    _Atomic bool abandoned; // see recorder_abandon
    _Alignas(128) _Atomic uint64_t head;

    // Written by the collector.
    _Alignas(128) _Atomic uint64_t tail;
    _Atomic uint32_t tick; // a change makes each thread look at `mode` and send the time
    _Atomic uint32_t mode;
    uint32_t stack_depth;
    bool wants_open_stacks;
    bool finds_strings;
    pthread_mutex_t collector_alive; // robust, and held for as long as the collector reads

    _Alignas(128) Record ring[RING_RECORDS];
} Channel;

typedef struct {
    uint32_t version;
    int32_t segment;
    uint64_t born_ns; // in another IPC namespace, `segment` would name somebody else's memory
} Greeting;

// Its lowest two bits tell a finished record from that of the lap before.
static inline uint32_t record_stamp(uint64_t position, RecordOp op, uint32_t thread) {
    return (uint32_t)(((position >> RING_LOG2) + 1) & 3) | (uint32_t)op << 2 |
           thread << (32 - THREAD_BITS);
}

static inline bool stamp_is_current(uint32_t stamp, uint64_t position) {
    return (stamp & 3) == record_stamp(position, 0, 0);
}

static inline RecordOp stamp_op(uint32_t stamp) {
    return (RecordOp)(stamp >> 2 & 0xff);
}

static inline uint32_t stamp_thread(uint32_t stamp) {
    return stamp >> (32 - THREAD_BITS);
}

static inline uint64_t clock_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}
