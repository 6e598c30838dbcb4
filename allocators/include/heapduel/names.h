/* Private: the table of records by name behind strings.h and lru.h.
 * A record is [its owner's prefix][hd_name][the name's bytes][NUL]. */
#ifndef HEAPDUEL_NAMES_H
#define HEAPDUEL_NAMES_H

#include "poolset.h"
#include "roheap.h"

/* The longest string or resource name. */
#define HD_NAME_MAX ((size_t)0x7fffff00)

typedef struct hd_name {
    uint32_t hash, length;
} hd_name;

typedef struct hd_names {
    struct hd_bucket *buckets;
    size_t mask, count, limit;
    uint64_t seed[4];
    size_t prefix;
    size_t record_bytes, large_bytes, peak;
    hd_roheap *heap;
    struct hd_ledger *ledger;
    hd_backing backing;
    hd_chain index;
    hd_poolset small;
} hd_names;

#endif
