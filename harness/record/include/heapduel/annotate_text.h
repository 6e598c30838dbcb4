/* Makes the calls of annotate.h write the text trace, which `heapduel import --format csv` reads.
 * Define HD_ANNOTATE_TEXT for the whole game, and include this in one C or C++ file. Without that
 * macro it is empty. Before including it, that file may define
 *   HD_TEXT_PATH                          an expression for the file's path
 *   HD_TEXT_LOCK(), HD_TEXT_UNLOCK()      where there is neither Windows nor pthreads
 *   HD_TEXT_MICROSECONDS()                a clock
 *   HD_HOLDINGS_CALLOC, HD_HOLDINGS_FREE  memory for its table, if malloc is the engine's own */
#ifndef HEAPDUEL_ANNOTATE_TEXT_H
#define HEAPDUEL_ANNOTATE_TEXT_H

#include "annotate.h"

#if defined(HD_ANNOTATE_TEXT) && !defined(HD_ANNOTATE_OFF)
#include "annotate_holdings.h"

#include <stdio.h>
#include <time.h>
#ifdef _WIN32
#include <windows.h>
#endif

#ifndef HD_TEXT_PATH
#define HD_TEXT_PATH "heapduel-trace.csv"
#endif

#if !defined(HD_TEXT_LOCK) && defined(_WIN32)
static SRWLOCK hd_text_lock = SRWLOCK_INIT;
#define HD_TEXT_LOCK() AcquireSRWLockExclusive(&hd_text_lock)
#define HD_TEXT_UNLOCK() ReleaseSRWLockExclusive(&hd_text_lock)
#elif !defined(HD_TEXT_LOCK)
#include <pthread.h>
static pthread_mutex_t hd_text_lock = PTHREAD_MUTEX_INITIALIZER;
#define HD_TEXT_LOCK() pthread_mutex_lock(&hd_text_lock)
#define HD_TEXT_UNLOCK() pthread_mutex_unlock(&hd_text_lock)
#endif

#ifndef HD_TEXT_MICROSECONDS
#define HD_TEXT_MICROSECONDS() hd_text_microseconds()
static uint64_t hd_text_microseconds(void) {
#ifdef _WIN32
    LARGE_INTEGER count, rate;
    QueryPerformanceCounter(&count);
    QueryPerformanceFrequency(&rate);
    return (uint64_t)((double)count.QuadPart * 1e6 / (double)rate.QuadPart);
#else
    struct timespec now;
    timespec_get(&now, TIME_UTC);
    return (uint64_t)now.tv_sec * 1000000 + (uint64_t)now.tv_nsec / 1000;
#endif
}
#endif

#if defined(__cplusplus)
#define HD_TEXT_PER_THREAD thread_local
#elif defined(_MSC_VER)
#define HD_TEXT_PER_THREAD __declspec(thread)
#else
#define HD_TEXT_PER_THREAD _Thread_local
#endif

/* Deeper scopes count as the one at this depth, and longer names are cut. */
enum { HD_TEXT_DEPTH = 64, HD_TEXT_NAME = 1024, HD_TEXT_ROW = 2 * HD_TEXT_NAME + 256 };

static HD_TEXT_PER_THREAD struct hd_text_thread_state {
    unsigned number, depth, working, busy;
    const char *names[HD_TEXT_DEPTH];
    unsigned char lifetimes[HD_TEXT_DEPTH];
} hd_text_thread;

static struct hd_text_state {
    FILE *file;
    int stopped;
    unsigned threads;
    hd_holdings holdings;
    uint64_t size, align, key;  /* of the note in hand */
    uint64_t start_us, time_us; /* the start moves on by the time spent writing */
    size_t unflushed;
    char buffer[1 << 16];
} hd_text;

static void hd_text_fail(void) {
    if (!hd_text.stopped) {
        perror("heapduel: the text trace ends here");
    }
    hd_text.stopped = 1;
}

/* Flushes between rows only, so that a crash leaves none cut short. */
static void hd_text_put(const char *row, size_t length, int flush) {
    hd_text.unflushed += length;
    flush |= hd_text.unflushed > sizeof hd_text.buffer - HD_TEXT_ROW;
    if (hd_text.stopped || fwrite(row, 1, length, hd_text.file) != length ||
        (flush && fflush(hd_text.file) != 0)) {
        hd_text_fail();
    }
    hd_text.unflushed = flush ? 0 : hd_text.unflushed;
}

/* Each of these writes a cell and its comma. */
static char *hd_text_word(char *at, const char *word) {
    while (*word) {
        *at++ = *word++;
    }
    *at++ = ',';
    return at;
}

static char *hd_text_number(char *at, int present, uint64_t number) {
    char digits[21] = "";
    char *first = digits + 20;
    for (; present; present = (number /= 10) != 0) {
        *--first = (char)('0' + number % 10);
    }
    return hd_text_word(at, first);
}

/* The apostrophe, which import takes off, keeps a spreadsheet from seeing a formula. */
static char *hd_text_name(char *at, const char *name) {
    if (!name || !*name) {
        return hd_text_word(at, "");
    }
    *at++ = '"';
    if (strchr("=+-@", *name)) {
        *at++ = '\'';
    }
    size_t length = strlen(name);
    if (length > HD_TEXT_NAME) {
        for (length = HD_TEXT_NAME; length > 0 && (name[length] & 0xc0) == 0x80; length--) {
        }
    }
    for (size_t i = 0; i < length; i++) {
        if (name[i] == '"') {
            *at++ = '"';
        }
        *at++ = name[i];
    }
    return hd_text_word(at, "\"");
}

static void hd_text_event(void *context, hd_note note, uint64_t id) {
    static const char *const ops[] = {"alloc", "string", "resource", "realloc", "free"};
    static const char *const lifetimes[] = {"none", "global", "level", "temp"};
    unsigned depth = note == HD_NOTE_FREE ? 0 : hd_text_thread.depth;
    depth = depth < HD_TEXT_DEPTH ? depth : (unsigned)HD_TEXT_DEPTH;
    char row[HD_TEXT_ROW];
    char *at = hd_text_number(hd_text_word(row, ops[note]), 1, id);
    at = hd_text_number(at, note != HD_NOTE_FREE, hd_text.size);
    at = hd_text_number(at, note == HD_NOTE_ALLOC && hd_text.align != 0, hd_text.align);
    at = hd_text_number(at, 1, hd_text_thread.number);
    at = hd_text_number(at, 1, hd_text.time_us);
    at = hd_text_name(at, depth ? hd_text_thread.names[depth - 1] : NULL);
    at = hd_text_word(at, depth ? lifetimes[hd_text_thread.lifetimes[depth - 1]] : "");
    at = hd_text_number(at, note == HD_NOTE_STRING || note == HD_NOTE_RESOURCE, hd_text.key);
    at[-1] = '\n';
    hd_text_put(row, (size_t)(at - row), 0);
    (void)context;
}

static void hd_text_mark(const char *op, const char *name) {
    char row[HD_TEXT_ROW];
    char *at = hd_text_number(hd_text_word(row, op), 1, hd_text.time_us);
    at = hd_text_name(hd_text_word(at, ","), name);
    at[-1] = '\n';
    hd_text_put(row, (size_t)(at - row), 1);
}

static void hd_text_open(void) {
    static const char header[] = "op,id,size,align,thread,time_us,subsystem,lifetime,key\n";
    hd_text.holdings.sink = hd_text_event;
    hd_text.file = fopen(HD_TEXT_PATH, "wb");
    if (!hd_text.file) {
        hd_text_fail();
        return;
    }
    setvbuf(hd_text.file, hd_text.buffer, _IOFBF, sizeof hd_text.buffer);
    hd_text_put(header, sizeof header - 1, 1);
}

static void hd_text_write(hd_note note, const void *owner, const void *block, const void *data) {
    uint64_t now_us = HD_TEXT_MICROSECONDS();
    if (!hd_text.file) {
        hd_text.start_us = now_us;
        hd_text_open();
    }
    if (hd_text_thread.number == 0) {
        hd_text_thread.number = ++hd_text.threads;
    }
    hd_text.time_us = now_us > hd_text.start_us ? now_us - hd_text.start_us : 0;
    if (note >= HD_NOTE_FRAME) {
        hd_text_mark(note == HD_NOTE_FRAME ? "frame,,,," : "level,,,,", (const char *)data);
    } else if (!hd_holdings_note(&hd_text.holdings, note, (uintptr_t)owner, (uintptr_t)block,
                                 (uintptr_t)data, hd_text_thread.working != 0)) {
        hd_text_fail();
    }
    hd_text.start_us += HD_TEXT_MICROSECONDS() - now_us;
}

/* NOLINTNEXTLINE(misc-definitions-in-headers): one file includes this */
void hd_text_note(hd_note note, const void *owner, const void *block, const void *data, size_t size,
                  size_t extra) {
    struct hd_text_thread_state *thread = &hd_text_thread;
    if (note == HD_NOTE_SCOPE) {
        if (thread->depth++ < HD_TEXT_DEPTH) {
            thread->names[thread->depth - 1] = (const char *)data;
            thread->lifetimes[thread->depth - 1] = (unsigned char)(extra & 3);
        }
    } else if (note == HD_NOTE_SCOPE_END) {
        thread->depth -= thread->depth > 0;
    } else if (note == HD_NOTE_WORK) {
        thread->working++;
    } else if (note == HD_NOTE_WORK_END) {
        thread->working -= thread->working > 0;
    } else if (!thread->busy) {
        int error = errno;
        uint64_t key = hd_note_identity(note, data, size);
        thread->busy = 1;
        HD_TEXT_LOCK();
        hd_text.size = size;
        hd_text.align = extra;
        hd_text.key = key;
        if (!hd_text.stopped) {
            hd_text_write(note, owner, block, data);
        }
        HD_TEXT_UNLOCK();
        thread->busy = 0;
        errno = error;
    }
}
#endif

#endif
