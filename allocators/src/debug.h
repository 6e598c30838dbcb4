/* The debug build's checks. Callers guard them with `if (HD_DEBUG)`, so that both builds always
 * compile. Their records come from malloc, so a backing sees the same requests in both builds. */
#ifndef HEAPDUEL_DEBUG_H
#define HEAPDUEL_DEBUG_H

#include <heapduel/base.h>

#if HD_DEBUG
/* For AddressSanitizer and Valgrind: must not be touched; is fresh; holds what was written. */
void hd_poison(const void *block, size_t size);
void hd_unpoison(const void *block, size_t size);
void hd_reveal(const void *block, size_t size);
#else
#define hd_poison(block, size) ((void)(block), (void)(size))
#define hd_unpoison hd_poison
#define hd_reveal hd_poison
#endif

void hd_report(const hd_backing *backing, hd_misuse kind, const char *owner, const void *pointer);
void hd_report_leaks(const hd_backing *backing, const char *owner, size_t count);

/* realloc that aborts on failure: a check that stopped checking would mislead. */
void *hd_debug_resize(void *block, size_t count, size_t size);

/* Every address that a structure has handed out, and whether it is live. Judging a pointer by it
 * is O(1) and never reads through the pointer. NULL is the empty ledger. */
typedef struct hd_ledger hd_ledger;

void hd_ledger_set(hd_ledger **ledger, const void *pointer, bool live);
void hd_ledger_retire_all(hd_ledger *ledger);

/* True if `pointer` is live; otherwise reports a double free or a foreign pointer. */
bool hd_ledger_verify(const hd_ledger *ledger, const void *pointer, const hd_backing *backing,
                      const char *owner);
size_t hd_ledger_live(const hd_ledger *ledger);
void hd_ledger_free(hd_ledger **ledger);

#endif
