#include "names.h"

#include "debug.h"

enum { RECORD_STEP = 8, SMALL_RECORD = 256, LOAD_PER_BUCKET = 5, CACHE_LINE = 64 };

#define ONE_OVERFLOW (UINT64_C(1) << 56)
#define MOST_OVERFLOWS UINT64_C(0xff)

/* Spares lookups a test for an empty table. Never written: its `limit` is 0. */
static const hd_bucket no_buckets = {0};

void hd_names_init(hd_names *names, size_t prefix, const hd_backing *backing, hd_roheap *heap) {
    memset(names, 0, offsetof(hd_names, small));
    names->buckets = (hd_bucket *)&no_buckets;
    names->prefix = prefix;
    names->heap = heap;
    names->backing = *backing;
    /* Randomised addresses keep a file of colliding names from being prepared in advance. */
    uint64_t state = (uintptr_t)names ^ (uint64_t)(uintptr_t)&no_buckets << 24;
    for (size_t i = 0; i < 4; i++) {
        state += UINT64_C(0x9e3779b97f4a7c15);
        names->seed[i] = hd_mix(state, state ^ UINT64_C(0xd1b54a32d192ed03));
    }
    hd_poolset_init(&names->small, &(hd_poolset_config){.step = RECORD_STEP,
                                                        .max_size = SMALL_RECORD,
                                                        .chunk_size = (size_t)16 * 1024,
                                                        .backing = *backing});
}

static uint32_t hash_of(const hd_names *names, const unsigned char *bytes, size_t length) {
    if (hd_is_short(length)) {
        return hd_hash_words(names->seed, hd_words_of(bytes, length), length);
    }
    if (length < HD_SHORT_MIN) {
        hd_words words = {0};
        for (size_t i = 0; i < length; i++) {
            words.ends = words.ends << 8 | bytes[i];
        }
        return hd_hash_words(names->seed, words, length);
    }
    uint64_t state = hd_mix(length ^ names->seed[2], names->seed[3]);
    for (size_t at = 0; at + HD_SHORT_MAX < length; at += 16) {
        state = hd_mix(hd_load64(bytes + at) ^ names->seed[1], hd_load64(bytes + at + 8) ^ state);
    }
    const unsigned char *tail = bytes + length - HD_SHORT_MAX;
    return hd_hash_words(names->seed, hd_words_of(tail, HD_SHORT_MAX), state);
}

hd_name *hd_names_find(const hd_names *names, const void *bytes, size_t length, uint32_t *hash) {
    *hash = hash_of(names, bytes, length);
    for (size_t step = 0; step <= names->mask; step++) {
        const hd_bucket *bucket = &names->buckets[(*hash + step) & names->mask];
        for (uint64_t left = hd_bucket_matches(bucket, *hash); left; left &= left - 1) {
            hd_name *name = bucket->slots[hd_first_slot(left)];
            if (name->hash == *hash && name->length == length &&
                (length == 0 || memcmp(hd_name_bytes(name), bytes, length) == 0)) {
                return name;
            }
        }
        if (bucket->tags < ONE_OVERFLOW) {
            break;
        }
    }
    return NULL;
}

HD_INLINE void link_name(hd_bucket *buckets, size_t mask, hd_name *name, uint32_t hash) {
    for (size_t at = hash;; at++) {
        hd_bucket *bucket = &buckets[at & mask];
        uint64_t empty = ~bucket->tags & HD_SLOT_TOPS;
        if (HD_LIKELY(empty)) {
            unsigned slot = hd_first_slot(empty);
            bucket->tags |= hd_tag_of(hash) << 8 * slot;
            bucket->slots[slot] = name;
            return;
        }
        if (bucket->tags >> 56 != MOST_OVERFLOWS) {
            bucket->tags += ONE_OVERFLOW;
        }
    }
}

HD_INLINE void unlink_name(hd_names *names, const hd_name *name) {
    for (size_t at = name->hash;; at++) {
        hd_bucket *bucket = &names->buckets[at & names->mask];
        for (uint64_t left = hd_bucket_matches(bucket, name->hash); left; left &= left - 1) {
            unsigned slot = hd_first_slot(left);
            if (HD_LIKELY(bucket->slots[slot] == name)) {
                bucket->tags &= ~(UINT64_C(0xff) << 8 * slot);
                return;
            }
        }
        if (bucket->tags >> 56 != MOST_OVERFLOWS) {
            bucket->tags -= ONE_OVERFLOW;
        }
    }
}

hd_name *hd_names_next(const hd_names *names, size_t *position) {
    while (*position / 8 <= names->mask) {
        const hd_bucket *bucket = &names->buckets[*position / 8];
        uint64_t left = bucket->tags & HD_SLOT_TOPS << 8 * (*position % 8) & HD_SLOT_TOPS;
        if (left) {
            unsigned slot = hd_first_slot(left);
            *position = *position / 8 * 8 + slot + 1;
            return bucket->slots[slot];
        }
        *position = *position / 8 * 8 + 8;
    }
    return NULL;
}

HD_NOINLINE static bool grow_index(hd_names *names) {
    size_t count = names->limit ? (names->mask + 1) * 2 : 2;
    hd_chain index = {0};
    if (count > HD_SIZE_MAX / sizeof(hd_bucket) ||
        !hd_chain_add(&index, &names->backing, count * sizeof(hd_bucket), CACHE_LINE)) {
        return false;
    }
    hd_bucket *buckets = (hd_bucket *)index.first->begin;
    hd_unpoison(buckets, index.bytes);
    memset(buckets, 0, index.bytes);
    size_t position = 0;
    for (hd_name *name; (name = hd_names_next(names, &position));) {
        link_name(buckets, count - 1, name, name->hash);
    }
    hd_chain_free(&names->index, &names->backing);
    names->index = index;
    names->buckets = buckets;
    names->mask = count - 1;
    names->limit = count * LOAD_PER_BUCKET;
    return true;
}

HD_INLINE size_t record_size(const hd_names *names, size_t length) {
    return names->prefix + sizeof(hd_name) + length + 1;
}

HD_INLINE char *alloc_record(hd_names *names, size_t size) {
    if (names->heap) {
        return hd_roheap_alloc(names->heap, size, _Alignof(hd_name));
    }
    if (HD_LIKELY(size <= SMALL_RECORD)) {
        return hd_pool_take(&names->small.pools[(size - 1) / RECORD_STEP]);
    }
    char *record = hd_backing_alloc(&names->backing, size);
    names->large_bytes += record ? size : 0;
    return record;
}

HD_INLINE void free_record(hd_names *names, hd_name *name) {
    size_t size = record_size(names, name->length);
    char *record = (char *)name - names->prefix;
    names->record_bytes -= size;
    if (HD_LIKELY(size <= SMALL_RECORD)) {
        hd_pool_return(&names->small.pools[(size - 1) / RECORD_STEP], record);
    } else {
        names->large_bytes -= size;
        hd_backing_free(&names->backing, record, size);
    }
}

HD_INLINE void copy_name(unsigned char *to, const unsigned char *from, size_t length) {
    if (HD_LIKELY(hd_is_short(length))) {
        unsigned char spare[8];
        hd_words words = hd_words_of(from, length);
        unsigned char *body = hd_body_or(to, length, spare);
        memcpy(body + hd_body_offset(length, 0), &words.body[0], 8);
        memcpy(body + hd_body_offset(length, 1), &words.body[1], 8);
        memcpy(body + hd_body_offset(length, 2), &words.body[2], 8);
        memcpy(to, from, 4);
        memcpy(to + length - 4, from + length - 4, 4);
    } else if (length) {
        memcpy(to, from, length);
    }
    to[length] = 0;
}

hd_name *hd_names_add(hd_names *names, const void *bytes, size_t length, uint32_t hash) {
    if (names->count == names->limit && !grow_index(names)) {
        return NULL;
    }
    size_t size = record_size(names, length);
    char *record = alloc_record(names, size);
    if (!record) {
        return NULL;
    }
    hd_name *name = (hd_name *)(void *)(record + names->prefix);
    names->count++;
    names->record_bytes += size;
    names->peak = hd_max(names->peak, names->record_bytes);
    link_name(names->buckets, names->mask, name, hash);
    *name = (hd_name){.hash = hash, .length = (uint32_t)length};
    copy_name(hd_name_bytes(name), bytes, length);
    if (HD_DEBUG) {
        hd_ledger_set(&names->ledger, record, true);
    }
    return name;
}

void hd_names_remove(hd_names *names, hd_name *name) {
    if (HD_DEBUG) {
        hd_ledger_set(&names->ledger, (char *)name - names->prefix, false);
    }
    unlink_name(names, name);
    names->count--;
    free_record(names, name);
}

void hd_names_destroy(hd_names *names) {
    size_t position = 0;
    for (hd_name *name; names->large_bytes && (name = hd_names_next(names, &position));) {
        free_record(names, name);
    }
    if (HD_DEBUG) {
        hd_poolset_clear(&names->small); /* the owner has reported the leaks */
        hd_ledger_free(&names->ledger);
    }
    hd_poolset_destroy(&names->small);
    hd_chain_free(&names->index, &names->backing);
    hd_backing backing = names->backing;
    hd_names_init(names, names->prefix, &backing, names->heap);
}

size_t hd_names_capacity(const hd_names *names) {
    size_t bytes = names->index.bytes + (names->heap ? names->record_bytes : names->large_bytes);
    for (size_t i = 0; i < names->small.count; i++) {
        bytes += names->small.pools[i].chunks.bytes;
    }
    return bytes;
}

bool hd_names_check(const hd_names *names) {
    size_t count = 0;
    size_t bytes = 0;
    size_t position = 0;
    for (const hd_name *name; (name = hd_names_next(names, &position)); count++) {
        uint32_t hash;
        if (name->length >= names->record_bytes || hd_name_bytes(name)[name->length] != 0 ||
            hd_names_find(names, hd_name_bytes(name), name->length, &hash) != name) {
            return false;
        }
        bytes += record_size(names, name->length);
    }
    return count == names->count && count <= names->limit && bytes == names->record_bytes &&
           hd_chain_check(&names->index, NULL) && hd_poolset_check(&names->small);
}
