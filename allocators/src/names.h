/* The table of records by name. A bucket is a cache line with seven records and a tag byte for
 * each, so a lookup usually reads one line and one record. A full bucket counts the records that
 * went past it, so removal leaves no tombstones. */
#ifndef HEAPDUEL_SRC_NAMES_H
#define HEAPDUEL_SRC_NAMES_H

#include <heapduel/names.h>

#include "key.h"

enum { HD_BUCKET_SLOTS = 7 };

typedef struct hd_bucket {
    /* Byte i is 0 or the tag of slot i. The top byte is the overflow count, which saturates. */
    uint64_t tags;
    hd_name *slots[HD_BUCKET_SLOTS];
} hd_bucket;

#define HD_SLOT_ONES UINT64_C(0x0001010101010101)
#define HD_SLOT_TOPS UINT64_C(0x0080808080808080)

/* `prefix` is the size of the owner's part of a record. Records live in `heap` if there is one. */
void hd_names_init(hd_names *names, size_t prefix, const hd_backing *backing, hd_roheap *heap);
void hd_names_destroy(hd_names *names);

/* Adds a name that is absent, with its prefix uninitialised, or returns NULL. */
hd_name *hd_names_add(hd_names *names, const void *bytes, size_t length, uint32_t hash);
void hd_names_remove(hd_names *names, hd_name *name);

/* Finds a name of any length up to HD_NAME_MAX, and gives its hash even if it is absent. */
hd_name *hd_names_find(const hd_names *names, const void *bytes, size_t length, uint32_t *hash);

/* Visits every name, from *position = 0 until it returns NULL. */
hd_name *hd_names_next(const hd_names *names, size_t *position);

size_t hd_names_capacity(const hd_names *names);
bool hd_names_check(const hd_names *names);

HD_INLINE unsigned char *hd_name_bytes(const hd_name *name) {
    return (unsigned char *)(name + 1);
}

HD_INLINE uint64_t hd_tag_of(uint32_t hash) {
    return hash >> 25 | 0x80;
}

/* The top bit of each byte whose tag matches, and rarely that of another slot in use. */
HD_INLINE uint64_t hd_bucket_matches(const hd_bucket *bucket, uint32_t hash) {
    uint64_t difference = bucket->tags ^ hd_tag_of(hash) * HD_SLOT_ONES;
    return (difference - HD_SLOT_ONES) & ~difference & HD_SLOT_TOPS;
}

HD_INLINE unsigned hd_first_slot(uint64_t matches) {
#ifdef __GNUC__
    return (unsigned)__builtin_ctzll(matches) / 8;
#else
    return (unsigned)(((matches & (~matches + 1)) >> 7) * UINT64_C(0x0001020304050607) >> 56);
#endif
}

/* hd_names_find, inline where the name is short and its own bucket gives the answer. */
HD_INLINE hd_name *hd_names_lookup(const hd_names *names, const void *bytes, size_t length,
                                   uint32_t *hash) {
    if (HD_LIKELY(hd_is_short(length))) {
        hd_words words = hd_words_of(bytes, length);
        *hash = hd_hash_words(names->seed, words, length);
        const hd_bucket *bucket = &names->buckets[*hash & names->mask];
        uint64_t matches = hd_bucket_matches(bucket, *hash);
        if (matches) {
            hd_name *name = bucket->slots[hd_first_slot(matches)];
            if (HD_LIKELY(name->length == length &&
                          hd_words_equal(words, hd_words_of(hd_name_bytes(name), length)))) {
                return name;
            }
        } else if (HD_LIKELY(bucket->tags >> 56 == 0)) {
            return NULL;
        }
    }
    return hd_names_find(names, bytes, length, hash);
}

#endif
