/* Private: follows a game's annotated requests by owner and address, and turns them into events
 * with ids of their own. The recorder and the text trace share it. */
#ifndef HEAPDUEL_ANNOTATE_HOLDINGS_H
#define HEAPDUEL_ANNOTATE_HOLDINGS_H

#include "annotate.h"

#include <stdlib.h>
#include <string.h>

#ifndef HD_HOLDINGS_CALLOC
#define HD_HOLDINGS_CALLOC calloc
#define HD_HOLDINGS_FREE free
#endif

/* An owner's holdings form a ring in order of request, around a head at address 0. */
typedef struct hd_holding {
    uint64_t owner, address, id;
    hd_note kind;
    struct hd_holding *next;    /* in its bucket */
    struct hd_holding *covered; /* the earlier request with the same handle */
    struct hd_holding *older, *newer;
} hd_holding;

/* `note` is from HD_NOTE_ALLOC to HD_NOTE_FREE. */
typedef void hd_event_sink(void *context, hd_note note, uint64_t id);

/* Starts as zeros, apart from the sink. */
typedef struct hd_holdings {
    hd_event_sink *sink;
    void *context;
    hd_holding **buckets;
    size_t size, count;
    uint64_t last_id;
} hd_holdings;

/* FNV-1a. */
static inline uint64_t hd_identity(const void *text, size_t length) {
    uint64_t hash = UINT64_C(0xcbf29ce484222325);
    for (size_t i = 0; i < length; i++) {
        hash = (hash ^ ((const unsigned char *)text)[i]) * UINT64_C(0x100000001b3);
    }
    return hash;
}

/* Of a string or a resource; 0 for other notes. */
static inline uint64_t hd_note_identity(hd_note note, const void *data, size_t size) {
    if (note == HD_NOTE_RESOURCE) {
        return hd_identity(data, data ? strlen((const char *)data) : 0);
    }
    return note == HD_NOTE_STRING ? hd_identity(data, size) : 0;
}

static inline hd_holding **hd_holdings_find(hd_holdings *all, uint64_t owner, uint64_t address) {
    uint64_t hash = (owner * 31 + address) * UINT64_C(0x9e3779b97f4a7c15);
    hd_holding **link = &all->buckets[(size_t)(hash >> 32) & (all->size - 1)];
    while (*link && ((*link)->owner != owner || (*link)->address != address)) {
        link = &(*link)->next;
    }
    return link;
}

static inline void hd_holdings_file(hd_holdings *all, hd_holding *holding) {
    hd_holding **link = hd_holdings_find(all, holding->owner, holding->address);
    holding->covered = *link;
    holding->next = *link ? (*link)->next : NULL;
    *link = holding;
}

static inline hd_holding *hd_holdings_unfile(hd_holding **link) {
    hd_holding *holding = *link;
    if (holding->covered) {
        holding->covered->next = holding->next;
    }
    *link = holding->covered ? holding->covered : holding->next;
    return holding;
}

static inline int hd_holdings_grow(hd_holdings *all) {
    hd_holdings old = *all;
    size_t size = old.size ? old.size * 2 : 1024;
    hd_holding **buckets = (hd_holding **)HD_HOLDINGS_CALLOC(size, sizeof(hd_holding *));
    if (!buckets) {
        return 0;
    }
    all->buckets = buckets;
    all->size = size;
    for (size_t i = 0; i < old.size; i++) {
        while (old.buckets[i]) {
            hd_holding *holding = old.buckets[i];
            old.buckets[i] = holding->next;
            holding->next = NULL;
            *hd_holdings_find(all, holding->owner, holding->address) = holding;
        }
    }
    HD_HOLDINGS_FREE(old.buckets);
    return 1;
}

static inline hd_holding *hd_holdings_new(hd_holdings *all, uint64_t owner, uint64_t address) {
    hd_holding *holding = (hd_holding *)HD_HOLDINGS_CALLOC(1, sizeof(hd_holding));
    if (holding) {
        holding->owner = owner;
        holding->address = address;
        holding->older = holding->newer = holding;
        hd_holdings_file(all, holding);
        all->count++;
    }
    return holding;
}

static inline void hd_holdings_delete(hd_holdings *all, hd_holding **link) {
    if (*link) {
        HD_HOLDINGS_FREE(hd_holdings_unfile(link));
        all->count--;
    }
}

static inline void hd_holdings_end(hd_holdings *all, uint64_t owner, uint64_t address) {
    hd_holding **link = hd_holdings_find(all, owner, address);
    if (address != 0 && *link) {
        hd_holding *older = (*link)->older, *newer = (*link)->newer;
        all->sink(all->context, HD_NOTE_FREE, (*link)->id);
        older->newer = newer;
        newer->older = older;
        hd_holdings_delete(all, link);
        if (older == newer) {
            hd_holdings_delete(all, hd_holdings_find(all, owner, 0)); /* the head, now alone */
        }
    }
}

/* A block whose address is handed out again has ended, whether or not the game said so. */
static inline void hd_holdings_vacate(hd_holdings *all, uint64_t owner, uint64_t address) {
    const hd_holding *earlier = *hd_holdings_find(all, owner, address);
    if (earlier && earlier->kind == HD_NOTE_ALLOC) {
        hd_holdings_end(all, owner, address);
    }
}

static inline int hd_holdings_begin(hd_holdings *all, hd_note kind, uint64_t owner,
                                    uint64_t address) {
    hd_holdings_vacate(all, owner, address);
    hd_holding *head = *hd_holdings_find(all, owner, 0);
    head = head ? head : hd_holdings_new(all, owner, 0);
    hd_holding *holding = head ? hd_holdings_new(all, owner, address) : NULL;
    if (holding) {
        holding->kind = kind;
        holding->id = ++all->last_id;
        holding->older = head->older;
        holding->newer = head;
        head->older->newer = holding;
        head->older = holding;
        all->sink(all->context, kind, holding->id);
    }
    return holding != NULL;
}

static inline hd_holding *hd_holdings_rename(hd_holdings *all, uint64_t owner, uint64_t from,
                                             uint64_t to) {
    hd_holding **link = hd_holdings_find(all, owner, from);
    if (!*link) {
        return NULL;
    }
    hd_holding *holding = hd_holdings_unfile(link);
    hd_holdings_vacate(all, owner, to);
    holding->address = to;
    hd_holdings_file(all, holding);
    return holding;
}

/* Takes a note up to HD_NOTE_RENAME; `hidden` if it comes from inside a request's WORK. Returns 0
 * if memory ran out. */
static inline int hd_holdings_note(hd_holdings *all, hd_note note, uint64_t owner, uint64_t address,
                                   uint64_t old, int hidden) {
    if (all->count >= all->size && !hd_holdings_grow(all)) {
        return 0;
    }
    if (note == HD_NOTE_FREE) {
        hd_holdings_end(all, owner, address);
    } else if (note == HD_NOTE_FREE_FROM) {
        const hd_holding *head = NULL;
        while ((head = *hd_holdings_find(all, owner, 0)) != NULL && head->older != head &&
               head->older->address >= address) {
            hd_holdings_end(all, owner, head->older->address);
        }
    } else if (note == HD_NOTE_RENAME) {
        hd_holdings_rename(all, owner, old, address);
    } else if (note != HD_NOTE_REALLOC || old == 0) {
        return hidden || hd_holdings_begin(all, note == HD_NOTE_REALLOC ? HD_NOTE_ALLOC : note,
                                           owner, address);
    } else {
        const hd_holding *holding = hd_holdings_rename(all, owner, old, address);
        if (holding && holding->kind != HD_NOTE_ALLOC) {
            hd_holdings_end(all, owner, address);
            return hd_holdings_begin(all, HD_NOTE_ALLOC, owner, address);
        }
        if (holding) {
            all->sink(all->context, HD_NOTE_REALLOC, holding->id);
        }
    }
    return 1;
}

static inline void hd_holdings_destroy(hd_holdings *all) {
    for (size_t i = 0; i < all->size; i++) {
        while (all->buckets[i]) {
            hd_holdings_delete(all, &all->buckets[i]);
        }
    }
    HD_HOLDINGS_FREE(all->buckets);
}

#endif
