/* Refcounted strings: one immutable copy of each distinct string.
 *
 *     [count][hash][length][bytes ... NUL]
 *                          ^ the pointer that callers hold: a C string
 *
 * Within a table, equal strings are equal pointers. base.h has the rules on failure and threads;
 * any thread may read the bytes and length of a string that is held. */
#ifndef HEAPDUEL_STRINGS_H
#define HEAPDUEL_STRINGS_H

#include "names.h"

#if HD_DEBUG
#define hd_strings_init hd_strings_init_debug
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* A count that reaches this stays there, and its string lives as long as the table. */
#define HD_STRING_IMMORTAL UINT32_MAX

typedef struct hd_strings_config {
    /* If set, strings live in this heap and are not counted: retain and release do nothing.
     * Destroy the table before the heap is reset or freed. */
    hd_roheap *heap;
    /* Gives the index, and the strings unless `heap` is set. */
    hd_backing backing;
} hd_strings_config;

typedef struct hd_strings { /* private */
    hd_names names;
    uint64_t failures;
} hd_strings;

typedef struct hd_string_header { /* private */
    uint32_t references;
    hd_name name;
} hd_string_header;

/* Takes no memory yet. `config` may be NULL. */
void hd_strings_init(hd_strings *table, const hd_strings_config *config);

/* Frees every string. Debug builds report those that are still held. */
void hd_strings_destroy(hd_strings *table);

/* Returns the table's copy of the bytes, which may hold NULs, and adds one to its count. Expected
 * O(length). The empty string takes no memory and never fails. */
const char *hd_strings_intern(hd_strings *table, const void *bytes, size_t length);
const char *hd_strings_intern_cstr(hd_strings *table, const char *text);

/* Distinct strings, without the empty one. */
size_t hd_strings_count(const hd_strings *table);

/* `used` is the strings with their 13 bytes of header and NUL. `capacity` adds the index and the
 * space kept for reuse. */
hd_stats hd_strings_stats(const hd_strings *table);

/* Whether the table's invariants hold, and no string was written to. */
bool hd_strings_check(const hd_strings *table);

/* Private. */
void hd_strings_remove(hd_strings *table, const char *string);
bool hd_strings_verify(const hd_strings *table, const char *string);

/* Private. */
static inline hd_string_header *hd_string_header_of(const char *string) {
    return (hd_string_header *)((uintptr_t)string - sizeof(hd_string_header));
}

/* Private: whether `string` has a count that may change. */
static inline bool hd_strings_counts(const hd_strings *table, const char *string) {
    return string != NULL && (!HD_DEBUG || hd_strings_verify(table, string)) &&
           hd_string_header_of(string)->references != HD_STRING_IMMORTAL;
}

/* O(1). Without the NUL. */
static inline size_t hd_string_length(const char *string) {
    return hd_string_header_of(string)->name.length;
}

/* O(1). Adds one to the count, and returns `string`, which may be NULL. */
static inline const char *hd_strings_retain(hd_strings *table, const char *string) {
    if (hd_strings_counts(table, string)) {
        hd_string_header_of(string)->references++;
    }
    return string;
}

/* O(1). At count zero the string is freed, and its space is reused. `string` may be NULL. */
static inline void hd_strings_release(hd_strings *table, const char *string) {
    if (hd_strings_counts(table, string) && --hd_string_header_of(string)->references == 0) {
        hd_strings_remove(table, string);
    }
}

#ifdef __cplusplus
}
#endif
#endif
