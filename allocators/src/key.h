/* Hashing, comparing and copying names. Their lengths vary unpredictably, so those of 4 to 32 bytes
 * take one path without branches, made of overlapping loads that stay inside the name. */
#ifndef HEAPDUEL_KEY_H
#define HEAPDUEL_KEY_H

#include "chain.h"

#include <string.h>

#ifdef __GNUC__
#define HD_INLINE static inline __attribute__((always_inline))
#define HD_NOINLINE __attribute__((noinline))
#define HD_PREFETCH(address) __builtin_prefetch(address)
#else
#define HD_INLINE static inline
#define HD_NOINLINE
#define HD_PREFETCH(address) ((void)(address))
#endif

enum { HD_SHORT_MIN = 4, HD_SHORT_MAX = 32 };

/* With the length, these determine a short name. */
typedef struct hd_words {
    uint64_t ends;    /* the first and last four bytes */
    uint64_t body[3]; /* what lies between, or zeros in a name under eight bytes */
} hd_words;

HD_INLINE bool hd_is_short(size_t length) {
    return length - HD_SHORT_MIN <= HD_SHORT_MAX - HD_SHORT_MIN;
}

HD_INLINE uint64_t hd_load64(const unsigned char *bytes) {
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

HD_INLINE uint64_t hd_load32(const unsigned char *bytes) {
    uint32_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

/* `bytes` if it holds a whole word, or else `spare`. Arithmetic, because compilers would branch. */
HD_INLINE unsigned char *hd_body_or(const unsigned char *bytes, size_t length,
                                    const unsigned char *spare) {
    uintptr_t whole = (uintptr_t)0 - (length >= 8);
    return (unsigned char *)(((uintptr_t)bytes & whole) | ((uintptr_t)spare & ~whole));
}

HD_INLINE size_t hd_body_offset(size_t length, size_t word) {
    return hd_min(4 + 8 * word, (length - 8) & ((size_t)0 - (length >= 8)));
}

HD_INLINE hd_words hd_words_of(const unsigned char *bytes, size_t length) {
    static const unsigned char zeros[8] = {0};
    const unsigned char *body = hd_body_or(bytes, length, zeros);
    return (hd_words){hd_load32(bytes) | hd_load32(bytes + length - 4) << 32,
                      {hd_load64(body + hd_body_offset(length, 0)),
                       hd_load64(body + hd_body_offset(length, 1)),
                       hd_load64(body + hd_body_offset(length, 2))}};
}

HD_INLINE bool hd_words_equal(hd_words a, hd_words b) {
    return ((a.ends ^ b.ends) | (a.body[0] ^ b.body[0]) | (a.body[1] ^ b.body[1]) |
            (a.body[2] ^ b.body[2])) == 0;
}

/* The two halves of the 128-bit product, folded together. */
HD_INLINE uint64_t hd_mix(uint64_t a, uint64_t b) {
#ifdef __SIZEOF_INT128__
    __extension__ unsigned __int128 product = (unsigned __int128)a * b;
    return (uint64_t)product ^ (uint64_t)(product >> 64);
#else
    uint64_t middle = (a >> 32) * (uint32_t)b + ((uint64_t)(uint32_t)a * (uint32_t)b >> 32);
    uint64_t other = (b >> 32) * (uint32_t)a + (uint32_t)middle;
    return a * b ^ ((a >> 32) * (b >> 32) + (middle >> 32) + (other >> 32));
#endif
}

HD_INLINE uint32_t hd_hash_words(const uint64_t seed[4], hd_words words, uint64_t salt) {
    uint64_t sum = hd_mix(words.ends ^ seed[0], words.body[0] ^ seed[1]) +
                   hd_mix(words.body[1] ^ seed[2], words.body[2] ^ seed[3]) + salt;
    return (uint32_t)((sum ^ sum >> 32) * UINT64_C(0x9e3779b97f4a7c15) >> 32);
}

#endif
