/* Tells heapduel what a stream of mallocs cannot. For C and C++; every call is thread-safe.
 *
 * By default the calls speak to `heapduel record`. They need no linking, and without the recorder
 * each costs a few loads and branches. Define for the whole game
 *   HD_ANNOTATE_OFF    to compile them away, or
 *   HD_ANNOTATE_TEXT   to write the text trace instead; see annotate_text.h.
 * Arguments other than WORK are evaluated only while somebody listens, and maybe twice. */
#ifndef HEAPDUEL_ANNOTATE_H
#define HEAPDUEL_ANNOTATE_H

#include <errno.h>
#include <stddef.h>
#include <stdint.h>

typedef enum hd_lifetime {
    HD_LIVES_UNKNOWN,
    HD_LIVES_GLOBAL,
    HD_LIVES_LEVEL,
    HD_LIVES_FRAME
} hd_lifetime;

/* Ends a frame; starts a level. */
#define HD_FRAME() HD_NOTE_(HD_NOTE_FRAME, NULL, NULL, NULL, 0, 0)
#define HD_LEVEL(name) HD_NOTE_(HD_NOTE_LEVEL, NULL, NULL, name, 0, 0)

/* This thread's requests belong to the innermost scope. `name` must last until the scope ends.
 * In C++, HD_SCOPE(name, lifetime) lasts to the end of the enclosing braces. */
#define HD_SCOPE_BEGIN(name, lifetime) HD_NOTE_(HD_NOTE_SCOPE, NULL, NULL, name, 0, lifetime)
#define HD_SCOPE_END() HD_NOTE_(HD_NOTE_SCOPE_END, NULL, NULL, NULL, 0, 0)

/* Requests. The last argument, WORK, is the expression that gets the memory, and always runs once.
 * All that this thread allocates in it, from malloc or by further requests, is left out for good,
 * and the one request stands in its place, so no byte counts twice.
 *
 *     HD_STRING(NULL, name, text, strlen(text), name = strdup(text));
 *
 * The other arguments are read after WORK, apart from the first two of HD_REALLOC.
 * `owner` is any pointer that names the allocator, or NULL. A NULL `block` or `handle` is a
 * failure, and no event. */

/* A block of the engine's own allocator. `align` is 0 or a power of two. */
#define HD_ALLOC(owner, block, size, align, ...)                                                   \
    HD_REQUEST_(NULL, NULL, (__VA_ARGS__), HD_NOTE_ALLOC, owner, block, NULL, size, align)
/* Where `block` is NULL, the old one stays; if that frees it, call HD_FREE too. */
#define HD_REALLOC(owner, old_block, block, size, ...)                                             \
    HD_REQUEST_(owner, old_block, (__VA_ARGS__), HD_NOTE_REALLOC, owner, block,                    \
                hd_request_.old ? &hd_request_ : NULL, size, 0)
/* A string that will not change. Only its identity and length are kept. */
#define HD_STRING(owner, handle, text, length, ...)                                                \
    HD_REQUEST_(NULL, NULL, (__VA_ARGS__), HD_NOTE_STRING, owner, handle, text, length, 0)
/* A use of a resource, also one that the game's own cache serves. `size` is what it takes loaded.
 */
#define HD_RESOURCE(owner, handle, name, size, ...)                                                \
    HD_REQUEST_(NULL, NULL, (__VA_ARGS__), HD_NOTE_RESOURCE, owner, handle, name, size, 0)
/* WORK alone: memory that later requests are carved from, such as an arena made ahead of time. */
#define HD_BACKING(...)                                                                            \
    HD_REQUEST_(NULL, NULL, (__VA_ARGS__), HD_NOTE_ALLOC, NULL, NULL, NULL, 0, 0)

/* Ends one request; call it before the memory can be used again. A handle that was requested
 * several times needs as many. One that is not known is ignored. */
#define HD_FREE(owner, block) HD_NOTE_(HD_NOTE_FREE, owner, block, NULL, 0, 0)
/* Ends all of an owner's requests; or, newest first, until one lies below the address `mark`. */
#define HD_FREE_ALL(owner) HD_FREE_FROM(owner, NULL)
#define HD_FREE_FROM(owner, mark) HD_NOTE_(HD_NOTE_FREE_FROM, owner, mark, NULL, 0, 0)

/* The rest is private. Built games hold these numbers, so a change needs a new HD_NOTES_KEY. */

#define HD_NOTES_KEY 0x68640001UL

typedef enum hd_note {
    HD_NOTE_ALLOC,    /* extra: the alignment */
    HD_NOTE_STRING,   /* data: the text */
    HD_NOTE_RESOURCE, /* data: the name */
    HD_NOTE_REALLOC,  /* data: the old block */
    HD_NOTE_FREE,
    HD_NOTE_FREE_FROM,
    HD_NOTE_RENAME, /* data: what `block` was known as */
    HD_NOTE_FRAME,
    HD_NOTE_LEVEL, /* data: the name */
    HD_NOTE_SCOPE, /* data: the name; extra: the lifetime */
    HD_NOTE_SCOPE_END,
    HD_NOTE_WORK,
    HD_NOTE_WORK_END
} hd_note;

typedef void hd_listener(hd_note note, const void *owner, const void *block, const void *data,
                         size_t size, size_t extra);

#ifdef __cplusplus
extern "C" {
#endif

#if defined(HD_ANNOTATE_TEXT) && !defined(HD_ANNOTATE_OFF)
hd_listener hd_text_note;

static inline hd_listener *hd_find_listener(void) {
    return hd_text_note;
}
#elif defined(__linux__) && defined(__GNUC__) && !defined(HD_ANNOTATE_OFF)
/* The recorder answers one more key than libc does. A weak symbol would not do: the linker settles
 * it for good in a program that is not position-independent. */
unsigned long hd_ask_libc(unsigned long key) __asm__("getauxval");

static inline hd_listener *hd_find_listener(void) {
    static uintptr_t known = 1;
    uintptr_t address = __atomic_load_n(&known, __ATOMIC_RELAXED);
    if (__builtin_expect(address == 0, 1)) {
        return NULL;
    }
    if (address == 1) {
        int error = errno;
        address = hd_ask_libc(HD_NOTES_KEY);
        errno = error;
        __atomic_store_n(&known, address, __ATOMIC_RELAXED);
    }
    return (hd_listener *)address;
}
#else
#define HD_SILENT_
#define hd_find_listener() ((hd_listener *)0)
#endif

#ifdef __cplusplus
}
#endif

/* A macro, so that the innermost frame of a request's stack is the game's. */
#define HD_NOTE_(note, owner, block, data, size, extra)                                            \
    (hd_find_listener()                                                                            \
         ? hd_find_listener()(note, owner, block, data, (size_t)(size), (size_t)(extra))           \
         : (void)0)

/* While WORK runs, an old block is known by the address of this, because its own may be freed and
 * handed out again. */
typedef struct hd_request {
    const void *owner, *old;
    int working;
} hd_request;

static inline void hd_request_begin(hd_request *request) {
    if (request->old) {
        HD_NOTE_(HD_NOTE_RENAME, request->owner, request, request->old, 0, 0);
    }
    HD_NOTE_(HD_NOTE_WORK, NULL, NULL, NULL, 0, 0);
}

static inline int hd_request_end(hd_request *request, const void *block) {
    if (request->working) {
        request->working = 0;
        HD_NOTE_(HD_NOTE_WORK_END, NULL, NULL, NULL, 0, 0);
        if (request->old && !block) {
            HD_NOTE_(HD_NOTE_RENAME, request->owner, request->old, request, 0, 0);
        }
    }
    return block != NULL;
}

#define HD_REQUEST_(old_owner, old_block, work, note, owner_, block, data, size, extra)            \
    do {                                                                                           \
        hd_request hd_request_ = {NULL, NULL, 0};                                                  \
        HD_GUARD_                                                                                  \
        if (hd_find_listener()) {                                                                  \
            hd_request_.owner = (old_owner);                                                       \
            hd_request_.old = (old_block);                                                         \
            hd_request_.working = 1;                                                               \
            hd_request_begin(&hd_request_);                                                        \
        }                                                                                          \
        (void)(work);                                                                              \
        if (hd_find_listener() && hd_request_end(&hd_request_, block)) {                           \
            HD_NOTE_(note, owner_, block, data, size, extra);                                      \
        }                                                                                          \
    } while (0)

#if defined(__cplusplus) && !defined(HD_SILENT_)
namespace {
/* Ends WORK that throws. */
struct hd_request_guard {
    hd_request *request;
    ~hd_request_guard() {
        hd_request_end(request, NULL);
    }
};

struct hd_scope_guard {
    ~hd_scope_guard() {
        HD_SCOPE_END();
    }
};
} // namespace

#define HD_GUARD_ hd_request_guard hd_guard_ = {&hd_request_};
#define HD_JOIN_(name, line) name##line
#define HD_UNIQUE_(name, line) HD_JOIN_(name, line)
#define HD_SCOPE(name, lifetime)                                                                   \
    HD_SCOPE_BEGIN(name, lifetime);                                                                \
    hd_scope_guard HD_UNIQUE_(hd_scope_, __LINE__)
#elif defined(__cplusplus)
#define HD_GUARD_
#define HD_SCOPE(name, lifetime) HD_SCOPE_BEGIN(name, lifetime)
#else
#define HD_GUARD_
#endif

#endif
