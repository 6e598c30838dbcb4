#include "record/preload/large.h"

#include <sys/mman.h>
#include <unistd.h>

// A block that finds its bucket full is not reported, and counts as wholly touched.
enum { BUCKETS = 1 << LARGE_BUCKETS_LOG2, WAYS = 8 };

typedef struct {
    void *_Atomic block;
    size_t size;
} Entry;

_Atomic uint8_t large_counts[BUCKETS];
static Entry entries[BUCKETS][WAYS];

void large_reset(void) {
    for (size_t bucket = 0; bucket < BUCKETS; bucket++) {
        if (large_counts[bucket] != 0) {
            large_counts[bucket] = 0;
            for (size_t way = 0; way < WAYS; way++) {
                entries[bucket][way].block = NULL;
            }
        }
    }
}

static void report(const Entry *entry) {
    size_t page = (size_t)getpagesize();
    uintptr_t start = (uintptr_t)entry->block;
    uintptr_t end = start + entry->size;
    size_t touched = 0;
    unsigned char resident[1024];
    for (uintptr_t at = start & -page; at < end; at += sizeof resident * page) {
        size_t pages = (end - at + page - 1) / page;
        pages = pages < sizeof resident ? pages : sizeof resident;
        if (mincore((void *)at, pages * page, resident) != 0) {
            return;
        }
        for (size_t i = 0; i < pages; i++) {
            touched += (resident[i] & 1U) * page;
        }
    }
    touched = touched < entry->size ? touched : entry->size;
    ring_put(ring_reserve(1), RECORD_TOUCHED, start, 0, touched, 0);
}

void large_report_all(void) {
    Detour detour = detour_begin();
    recorder_lock();
    for (size_t bucket = 0; bucket < BUCKETS; bucket++) {
        for (size_t way = 0; large_counts[bucket] != 0 && way < WAYS; way++) {
            if (entries[bucket][way].block != NULL) {
                report(&entries[bucket][way]);
            }
        }
    }
    recorder_unlock();
    detour_end(detour);
}

static Entry *find(size_t bucket, const void *block) {
    for (size_t way = 0; way < WAYS; way++) {
        if (entries[bucket][way].block == block) {
            return &entries[bucket][way];
        }
    }
    return NULL;
}

void large_insert(void *block, size_t size) {
    size_t bucket = large_bucket(block);
    recorder_lock();
    Entry *entry = find(bucket, block); // there already if its free went past the hooks
    if (entry == NULL && (entry = find(bucket, NULL)) != NULL) {
        large_counts[bucket]++;
    }
    if (entry != NULL) {
        entry->size = size;
        entry->block = block;
    }
    recorder_unlock();
}

size_t large_take(void *block) {
    size_t bucket = large_bucket(block);
    Entry *entry = find(bucket, block);
    if (entry == NULL) {
        return 0;
    }
    Detour detour = detour_begin();
    report(entry);
    size_t size = entry->size;
    recorder_lock();
    entry->block = NULL;
    large_counts[bucket]--;
    recorder_unlock();
    detour_end(detour);
    return size;
}
