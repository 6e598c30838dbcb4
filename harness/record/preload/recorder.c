#include "record/preload/recorder.h"

#include "record/preload/allocator.h"
#include "record/preload/connect.h"
#include "record/preload/large.h"
#include "record/preload/modules.h"
#include "record/preload/stack.h"
#include "record/preload/texts.h"

#include <errno.h>
#include <sched.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { STATE_NEW, STATE_CONNECTING, STATE_CONNECTED, STATE_OFF };

enum {
    SAMPLE_PERIOD = 1021,  // a prime, so that it falls on each kind of call in a loop
    SAMPLE_LIMIT_NS = 4000 // a longer sample met the scheduler
};

_Thread_local Thread this_thread;
Recorder recorder;

Detour detour_begin(void) {
    return (Detour){clock_ns(), this_thread.cost_ns, errno};
}

void detour_end(Detour detour) {
    this_thread.cost_ns = detour.cost_ns + (clock_ns() - detour.start_ns);
    this_thread.sampling = false;
    errno = detour.error;
}

void sample_add(uint64_t start_ns) {
    uint64_t end_ns = clock_ns();
    uint64_t timer_ns = clock_ns() - end_ns;
    uint64_t spent_ns = end_ns - start_ns;
    if (this_thread.sampling && spent_ns > timer_ns && spent_ns < SAMPLE_LIMIT_NS) {
        this_thread.cost_ns += (spent_ns - timer_ns) * SAMPLE_PERIOD;
    }
    this_thread.sampling = false;
}

// Delays of threads that ran side by side overlap, so the longest counts. Those of threads that ran
// one after the other add up.
static uint64_t settle_overhead(void) {
    uint64_t mine = this_thread.overhead_seen_ns + this_thread.cost_ns;
    uint64_t total = recorder.channel->overhead_ns;
    while (mine > total &&
           !atomic_compare_exchange_weak(&recorder.channel->overhead_ns, &total, mine)) {
    }
    this_thread.cost_ns = 0;
    this_thread.overhead_seen_ns = mine > total ? mine : total;
    return this_thread.overhead_seen_ns;
}

void recorder_lock(void) {
    while (atomic_exchange(&recorder.locked, true)) {
        sched_yield();
    }
}

void recorder_unlock(void) {
    recorder.locked = false;
}

static void turn_off(void) {
    recorder.state = STATE_OFF;
    recorder.live = NULL;
}

void recorder_abandon(void) {
    if (recorder.state == STATE_CONNECTED && recorder.pid == getpid()) {
        turn_off();
        recorder.channel->abandoned = true;
        recorder_unlock(); // this thread may hold it
    }
}

void ring_wait(uint64_t position) {
    Detour detour = detour_begin();
    Channel *channel = recorder.channel;
    while (position - channel->tail >= RING_RECORDS && !channel->abandoned) {
        int held = pthread_mutex_trylock(&channel->collector_alive);
        if (held != EBUSY) {
            if (held == 0 || held == EOWNERDEAD) {
                pthread_mutex_unlock(&channel->collector_alive);
            }
            turn_off();
            break;
        }
        syscall(SYS_nanosleep, &(struct timespec){.tv_nsec = 200000}, NULL);
    }
    detour_end(detour);
}

void ring_send(RecordOp op, uint64_t address, uint64_t extra, uint32_t stack, const void *payload,
               size_t size) {
    Record part;
    uint64_t position = ring_reserve(1 + (size + sizeof part.data - 1) / sizeof part.data);
    ring_put(position, op, address, extra, size, stack);
    for (size_t sent = 0; sent < size; sent += sizeof part.data) {
        memset(part.data, 0, sizeof part.data);
        memcpy(part.data, (const char *)payload + sent,
               size - sent < sizeof part.data ? size - sent : sizeof part.data);
        ring_put(++position, RECORD_DATA, part.address, part.extra, part.size, 0);
    }
}

static void forget_parent(void) {
    memset(&recorder, 0, offsetof(Recorder, pid) + sizeof recorder.pid);
}

static void start_process(void) {
    this_thread = (Thread){.busy = true};
    Detour detour = detour_begin();
    static bool watching_forks;
    if (!watching_forks && madvise(&recorder, sizeof recorder, MADV_WIPEONFORK) != 0) {
        pthread_atfork(NULL, NULL, forget_parent);
    }
    watching_forks = true;
    recorder.pid = getpid();
    modules_reset();
    recorder.channel = connect_to_collector();
    if (recorder.channel != NULL) {
        stack_reset(recorder.channel->stack_depth);
        large_reset();
        texts_reset();
        recorder.finds_strings = recorder.channel->finds_strings;
    }
    detour_end(detour);
    recorder.state = recorder.channel != NULL ? STATE_CONNECTED : STATE_OFF;
}

bool recorder_connect(void) {
    int state = recorder.state;
    if (state == STATE_NEW &&
        atomic_compare_exchange_strong(&recorder.state, &state, STATE_CONNECTING)) {
        allocator_resolve();
        start_process();
    }
    while (recorder.state == STATE_CONNECTING) {
        sched_yield();
    }
    return recorder.state == STATE_CONNECTED;
}

static bool events_are_wanted(void) {
    if (!recorder_connect()) {
        return false;
    }
    uint32_t mode = recorder.channel->abandoned ? MODE_STOPPED : recorder.channel->mode;
    if (mode == MODE_STOPPED) {
        large_report_all();
        texts_report_all();
        turn_off();
    } else if (mode == MODE_RECORDING && recorder.live == NULL) {
        recorder.live = recorder.channel;
    }
    return mode == MODE_RECORDING;
}

static void number_thread(Channel *channel) {
    if (this_thread.number == 0) {
        this_thread.number = channel->threads++ % ((1 << THREAD_BITS) - 1) + 1;
        this_thread.overhead_seen_ns = channel->overhead_ns;
        this_thread.countdown = SAMPLE_PERIOD;
    }
}

bool recorder_enter_early(void) {
    if (this_thread.busy || recorder.state != STATE_CONNECTED) {
        return false;
    }
    this_thread.busy = true;
    number_thread(recorder.channel);
    return true;
}

bool recorder_enter_slowly(void) {
    if (!events_are_wanted()) {
        recorder_leave();
        return false;
    }
    Channel *channel = recorder.channel;
    number_thread(channel);
    this_thread.tick = channel->tick;
    uint64_t position = ring_reserve(1);
    ring_put(position, RECORD_CLOCK, clock_ns(), settle_overhead(), 0, 0);
    if (this_thread.countdown == 0) {
        this_thread.countdown = SAMPLE_PERIOD;
        this_thread.sampling = true;
    }
    return true;
}

void recorder_note_exit(void) {
    // The child of a vfork shares this memory, and its end is not the parent's.
    if (recorder.state != STATE_CONNECTED || recorder.pid != getpid()) {
        return;
    }
    if (recorder_enter()) {
        large_report_all();
        texts_report_all();
        settle_overhead();
        recorder_leave();
    }
    recorder.channel->exit_ns = clock_ns();
}
