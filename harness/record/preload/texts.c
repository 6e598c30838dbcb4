#include "record/preload/texts.h"

#include "record/preload/readable.h"

#include <heapduel/annotate_holdings.h>
#include <sys/mman.h>

typedef struct {
    const unsigned char *block;
    size_t size;
} Entry;

// Open addressing, at most half full, under the recorder's lock.
static Entry *entries;
static size_t capacity;
static size_t count;

void texts_reset(void) {
    entries = NULL;
    capacity = count = 0;
}

static size_t home(const void *block) {
    return ((uintptr_t)block * UINT64_C(0x9e3779b97f4a7c15) >> 32) & (capacity - 1);
}

static Entry *find(const void *block) {
    size_t index = home(block);
    while (entries[index].block != NULL && entries[index].block != block) {
        index = (index + 1) & (capacity - 1);
    }
    return &entries[index];
}

static bool grow(void) {
    Detour detour = detour_begin();
    Entry *old = entries;
    size_t old_capacity = capacity;
    size_t wanted = capacity != 0 ? 2 * capacity : 1024;
    Entry *fresh = mmap(NULL, wanted * sizeof(Entry), PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (fresh != MAP_FAILED) {
        entries = fresh;
        capacity = wanted;
        for (size_t i = 0; i < old_capacity; i++) {
            if (old[i].block != NULL) {
                *find(old[i].block) = old[i];
            }
        }
        munmap(old, old_capacity * sizeof(Entry));
    }
    detour_end(detour);
    return fresh != MAP_FAILED;
}

static void erase(size_t gap) {
    size_t mask = capacity - 1;
    for (size_t at = (gap + 1) & mask; entries[at].block != NULL; at = (at + 1) & mask) {
        if (((at - home(entries[at].block)) & mask) >= ((at - gap) & mask)) {
            entries[gap] = entries[at];
            gap = at;
        }
    }
    entries[gap] = (Entry){0};
    count--;
}

void texts_watch(const void *block, size_t size) {
    if (size < 2 || size > MAX_TEXT_BLOCK) {
        return;
    }
    recorder_lock();
    if (2 * count < capacity || grow()) {
        Entry *entry = find(block);
        count += entry->block == NULL;
        *entry = (Entry){block, size};
    }
    recorder_unlock();
}

// ASCII or UTF-8 without control characters, and a NUL in the last byte.
static bool is_text(Entry entry) {
    int owed = 0;
    for (size_t i = 0; i + 1 < entry.size; i++) {
        unsigned byte = entry.block[i];
        if ((owed > 0) != ((byte & 0xc0) == 0x80) || byte == 0x7f || byte > 0xf4 ||
            (byte < ' ' && byte != '\t' && byte != '\n' && byte != '\r')) {
            return false;
        }
        owed = owed > 0 ? owed - 1 : (byte >= 0xc0) + (byte >= 0xe0) + (byte >= 0xf0);
    }
    return owed == 0 && entry.block[entry.size - 1] == '\0';
}

static void report(Entry entry) {
    if (is_text(entry)) {
        uint64_t identity = hd_identity(entry.block, entry.size - 1);
        ring_put(ring_reserve(1), RECORD_TEXT, (uintptr_t)entry.block, identity, entry.size, 0);
    }
}

void texts_take(const void *block, bool lives_on) {
    Entry taken = {0};
    recorder_lock();
    Entry *entry = count > 0 ? find(block) : &taken;
    if (entry->block != NULL) {
        taken = *entry;
        erase((size_t)(entry - entries));
    }
    recorder_unlock();
    if (taken.block != NULL && !lives_on) {
        report(taken);
    }
}

void texts_report_all(void) {
    Detour detour = detour_begin();
    recorder_lock();
    for (size_t i = 0; i < capacity; i++) {
        // A block whose free went past the hooks may be unmapped by now.
        uintptr_t start = (uintptr_t)entries[i].block;
        uintptr_t readable = start & -(uintptr_t)4096;
        if (start != 0 && readable_extend(&readable, start + entries[i].size)) {
            report(entries[i]);
        }
    }
    recorder_unlock();
    detour_end(detour);
}
