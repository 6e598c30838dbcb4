// Finds a given character and line ends, 64 bytes at a time.
#pragma once

#include <stdint.h>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

// The text must end in a line end, with this many readable bytes behind it.
enum { SCAN_BYTES = 64 };

typedef struct {
    const char *block;
    uint64_t hits; // one bit for each byte of the block that is still to be given
    char wanted;
} Scan;

static inline uint64_t scan_block(const char *block, char wanted) {
    uint64_t hits = 0;
#ifdef __SSE2__
#pragma GCC unroll 4
    for (int i = 0; i < SCAN_BYTES; i += 16) {
        __m128i bytes = _mm_loadu_si128((const __m128i *)(block + i));
        __m128i ends = _mm_or_si128(_mm_cmpeq_epi8(bytes, _mm_set1_epi8('\n')),
                                    _mm_cmpeq_epi8(bytes, _mm_set1_epi8('\r')));
        __m128i found = _mm_or_si128(ends, _mm_cmpeq_epi8(bytes, _mm_set1_epi8(wanted)));
        hits |= (uint64_t)(uint32_t)_mm_movemask_epi8(found) << i;
    }
#else
    for (int i = 0; i < SCAN_BYTES; i++) {
        hits |= (uint64_t)(block[i] == wanted || block[i] == '\n' || block[i] == '\r') << i;
    }
#endif
    return hits;
}

static inline Scan scan_from(const char *text, char wanted) {
    return (Scan){text, scan_block(text, wanted), wanted};
}

static inline const char *scan_next(Scan *scan) {
    while (scan->hits == 0) {
        scan->block += SCAN_BYTES;
        scan->hits = scan_block(scan->block, scan->wanted);
    }
    const char *hit = scan->block + (unsigned)__builtin_ctzll(scan->hits);
    scan->hits &= scan->hits - 1;
    return hit;
}
