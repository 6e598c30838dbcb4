// Every form of operator new and delete, under its Itanium ABI name.
//
// The operators of the C++ runtime and of allocator libraries are malloc and free with a retry, so
// the hooks call those directly and hand over only a failure, outside the recorder: handlers run
// and exceptions pass as usual. If the game has operators of its own, every call is passed on, and
// what those ask of malloc is recorded.
#include "record/preload/new_hooks.h"

#include "record/preload/allocator.h"

#include <string.h>

#define SIZE (size_t size), (size)
#define SIZE_TAG (size_t size, const void *tag), (size, tag)
#define SIZE_ALIGN (size_t size, size_t align), (size, align)
#define SIZE_ALIGN_TAG (size_t size, size_t align, const void *tag), (size, align, tag)
#define BLOCK (void *block), (block)
#define BLOCK_TAG (void *block, const void *tag), (block, tag)
#define BLOCK_NUMBER (void *block, size_t number), (block, number)
#define BLOCK_NUMBER_TAG (void *block, size_t number, const void *tag), (block, number, tag)
#define BLOCK_SIZE_ALIGN (void *block, size_t size, size_t align), (block, size, align)

// Each has its name, parameters, arguments and, for a new, its alignment.
#define OPERATORS(NEW, DELETE)                                                                     \
    NEW(_Znwm, SIZE, 0)                                                                            \
    NEW(_Znam, SIZE, 0)                                                                            \
    NEW(_ZnwmRKSt9nothrow_t, SIZE_TAG, 0)                                                          \
    NEW(_ZnamRKSt9nothrow_t, SIZE_TAG, 0)                                                          \
    NEW(_ZnwmSt11align_val_t, SIZE_ALIGN, align)                                                   \
    NEW(_ZnamSt11align_val_t, SIZE_ALIGN, align)                                                   \
    NEW(_ZnwmSt11align_val_tRKSt9nothrow_t, SIZE_ALIGN_TAG, align)                                 \
    NEW(_ZnamSt11align_val_tRKSt9nothrow_t, SIZE_ALIGN_TAG, align)                                 \
    DELETE(_ZdlPv, BLOCK)                                                                          \
    DELETE(_ZdaPv, BLOCK)                                                                          \
    DELETE(_ZdlPvm, BLOCK_NUMBER)                                                                  \
    DELETE(_ZdaPvm, BLOCK_NUMBER)                                                                  \
    DELETE(_ZdlPvRKSt9nothrow_t, BLOCK_TAG)                                                        \
    DELETE(_ZdaPvRKSt9nothrow_t, BLOCK_TAG)                                                        \
    DELETE(_ZdlPvSt11align_val_t, BLOCK_NUMBER)                                                    \
    DELETE(_ZdaPvSt11align_val_t, BLOCK_NUMBER)                                                    \
    DELETE(_ZdlPvmSt11align_val_t, BLOCK_SIZE_ALIGN)                                               \
    DELETE(_ZdaPvmSt11align_val_t, BLOCK_SIZE_ALIGN)                                               \
    DELETE(_ZdlPvSt11align_val_tRKSt9nothrow_t, BLOCK_NUMBER_TAG)                                  \
    DELETE(_ZdaPvSt11align_val_tRKSt9nothrow_t, BLOCK_NUMBER_TAG)

#define AS_INDEX(name, ...) INDEX##name,
#define AS_TEXT(name, ...) #name,
enum { OPERATORS(AS_INDEX, AS_INDEX) OPERATOR_COUNT };
static const char *const names[] = {OPERATORS(AS_TEXT, AS_TEXT)};

typedef void (*Function)(void);
static _Atomic Function next_operators[OPERATOR_COUNT];

static _Atomic enum { OPERATORS_UNKNOWN, OPERATORS_PLAIN, OPERATORS_CUSTOM } operators;

// A C program may load its C++ as a plugin, out of sight of RTLD_NEXT.
static void *find_operator(const char *name, const void *caller) {
    void *address = dlsym(RTLD_NEXT, name);
    Dl_info module;
    void *plugin = NULL;
    if (address == NULL && dladdr(caller, &module) != 0 &&
        (plugin = dlopen(module.dli_fname, RTLD_LAZY | RTLD_NOLOAD)) != NULL) {
        address = dlsym(plugin, name);
        if (dladdr(address, &module) != 0) {
            dlopen(module.dli_fname, RTLD_LAZY | RTLD_NOLOAD); // keeps the address valid
        }
        dlclose(plugin);
    }
    return address;
}

static bool is_plain(const char *name, const void *next) {
    Dl_info module;
    if (!is_first_definition(name, &module)) {
        return false;
    }
    if (dladdr(next, &module) == 0) {
        return true;
    }
    Dl_info allocator;
    dladdr(dlsym(RTLD_NEXT, "malloc"), &allocator);
    return module.dli_fbase == allocator.dli_fbase || strstr(module.dli_fname, "libstdc++.so") ||
           strstr(module.dli_fname, "libc++.so") || strstr(module.dli_fname, "libc++abi.so");
}

static void *resolve_operator(size_t index, const void *caller) {
    bool busy = this_thread.busy;
    this_thread.busy = true;
    Detour detour = detour_begin();
    void *next = find_operator(names[index], caller);
    Function function = NULL;
    memcpy(&function, &next, sizeof next);
    next_operators[index] = function;
    dlerror();
    detour_end(detour);
    this_thread.busy = busy;
    return next;
}

void new_hooks_resolve(const void *caller) {
    allocator_resolve();
    bool plain = allocator_is_outermost();
    for (size_t i = 0; i < OPERATOR_COUNT; i++) {
        void *next = resolve_operator(i, caller);
        plain = plain && is_plain(names[i], next);
    }
    operators = plain ? OPERATORS_PLAIN : OPERATORS_CUSTOM;
}

// A plugin with the C++ runtime linked into it has only the forms that it uses.
ALWAYS_INLINE Function next_operator(size_t index) {
    if (UNLIKELY(next_operators[index] == NULL)) {
        resolve_operator(index, __builtin_return_address(0));
    }
    return next_operators[index];
}

ALWAYS_INLINE bool operators_are_plain(void) {
    if (UNLIKELY(operators == OPERATORS_UNKNOWN)) {
        new_hooks_resolve(__builtin_return_address(0));
    }
    return LIKELY(operators == OPERATORS_PLAIN);
}

ALWAYS_INLINE void *try_new(size_t size, size_t align) {
    bool recording = recorder_enter();
    void *block = align == 0 ? next_allocator.malloc(size) : next_allocator.memalign(align, size);
    return allocator_note(recording, RECORD_ALLOC, block, size, align);
}

// After a new-handler made room. The runtime's operator has then called malloc, and the block is
// recorded already; an allocator library's has not.
ALWAYS_INLINE void *note_retry(void *block, size_t size, size_t align) {
    bool recording = block != this_thread.last_block && recorder_enter();
    return allocator_note(recording, RECORD_ALLOC, block, size, align);
}

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are parameter lists
#define NEXT(name) ((__typeof__(&name))next_operator(INDEX##name))

#define DEFINE_NEW(name, parameters, arguments, alignment)                                         \
    EXPORT void *name parameters;                                                                  \
    void *name parameters {                                                                        \
        if (!operators_are_plain() && NEXT(name) != NULL) {                                        \
            return NEXT(name) arguments;                                                           \
        }                                                                                          \
        void *block = try_new(size, alignment);                                                    \
        if (LIKELY(block != NULL)) {                                                               \
            return block;                                                                          \
        }                                                                                          \
        this_thread.last_block = NULL;                                                             \
        return note_retry(NEXT(name) arguments, size, alignment);                                  \
    }

#define DEFINE_DELETE(name, parameters, arguments)                                                 \
    EXPORT void name parameters;                                                                   \
    void name parameters {                                                                         \
        if (operators_are_plain() || NEXT(name) == NULL) {                                         \
            allocator_free(block);                                                                 \
        } else {                                                                                   \
            NEXT(name) arguments;                                                                  \
        }                                                                                          \
    }
// NOLINTEND(bugprone-macro-parentheses)

#define AS_NEW(...) DEFINE_NEW(__VA_ARGS__)
#define AS_DELETE(...) DEFINE_DELETE(__VA_ARGS__)
OPERATORS(AS_NEW, AS_DELETE)
