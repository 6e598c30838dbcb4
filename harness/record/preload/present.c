#include "record/preload/present.h"

#include "record/preload/recorder.h"

#include <string.h>

typedef enum { ROLE_NONE, ROLE_PRESENTS, ROLE_UPDATES_RECT, ROLE_LOOKS_UP } Role;

static const struct {
    const char *name;
    Role role;
} watched[] = {
    {"SDL_Flip", ROLE_PRESENTS},
    {"SDL_UpdateRect", ROLE_UPDATES_RECT},
    {"SDL_UpdateRects", ROLE_PRESENTS},
    {"SDL_GL_SwapBuffers", ROLE_PRESENTS},
    {"SDL_GL_SwapWindow", ROLE_PRESENTS},
    {"SDL_RenderPresent", ROLE_PRESENTS},
    {"SDL_UpdateWindowSurface", ROLE_PRESENTS},
    {"SDL_UpdateWindowSurfaceRects", ROLE_PRESENTS},
    {"glXSwapBuffers", ROLE_PRESENTS},
    {"eglSwapBuffers", ROLE_PRESENTS},
    {"eglSwapBuffersWithDamageEXT", ROLE_PRESENTS},
    {"eglSwapBuffersWithDamageKHR", ROLE_PRESENTS},
    {"SDL_GL_GetProcAddress", ROLE_LOOKS_UP},
    {"SDL_EGL_GetProcAddress", ROLE_LOOKS_UP},
    {"glXGetProcAddress", ROLE_LOOKS_UP},
    {"glXGetProcAddressARB", ROLE_LOOKS_UP},
    {"eglGetProcAddress", ROLE_LOOKS_UP},
};

// Each takes at most five integers or pointers and returns at most one, all in registers.
#define PARAMETERS uintptr_t a, uintptr_t b, uintptr_t c, uintptr_t d, uintptr_t e
typedef uintptr_t (*Function)(PARAMETERS);

// One name may stand for several functions, in libraries that forward to each other.
#define EIGHT(X, n) X(n##0) X(n##1) X(n##2) X(n##3) X(n##4) X(n##5) X(n##6) X(n##7)
#define SLOTS(X) EIGHT(X, 0) EIGHT(X, 01) EIGHT(X, 02) EIGHT(X, 03) EIGHT(X, 04) EIGHT(X, 05)
enum { SLOT_COUNT = 060 };

// A function's address, with its role in the top byte.
static _Atomic uintptr_t slots[SLOT_COUNT];
enum { ROLE_SHIFT = 56 };

static _Thread_local unsigned presenting;

static Role role_of(const char *name) {
    bool may_be = name != NULL && (name[0] == 'S' || name[0] == 'g' || name[0] == 'e');
    for (size_t i = 0; may_be && i < sizeof watched / sizeof *watched; i++) {
        if (strcmp(name, watched[i].name) == 0) {
            return watched[i].role;
        }
    }
    return ROLE_NONE;
}

static __attribute__((noinline)) uintptr_t call(PARAMETERS, uintptr_t slot) {
    Function function = (Function)(slot & ((UINT64_C(1) << ROLE_SHIFT) - 1));
    Role role = (Role)(slot >> ROLE_SHIFT);
    if (role == ROLE_LOOKS_UP) {
        return (uintptr_t)present_wrap((const char *)a, (void *)function(a, b, c, d, e));
    }
    presenting++;
    uintptr_t result = function(a, b, c, d, e);
    // Games update many single rectangles a frame; one at the origin, of no size, is the screen.
    bool is_frame = role == ROLE_PRESENTS || (uint32_t)(b | c | d | e) == 0;
    if (--presenting == 0 && is_frame && recorder_enter()) {
        ring_put(ring_reserve(1), RECORD_FRAME, 0, 0, 0, 0);
        recorder_leave();
    }
    return result;
}

#define AS_WRAPPER(n)                                                                              \
    static uintptr_t wrapper_##n(PARAMETERS) {                                                     \
        return call(a, b, c, d, e, slots[n]);                                                      \
    }
#define AS_ENTRY(n) wrapper_##n,
SLOTS(AS_WRAPPER)
static const Function wrappers[SLOT_COUNT] = {SLOTS(AS_ENTRY)};

bool present_is_watched(const char *name) {
    return role_of(name) != ROLE_NONE;
}

bool present_is_wrapper(const void *function) {
    for (size_t i = 0; i < SLOT_COUNT; i++) {
        if ((uintptr_t)function == (uintptr_t)wrappers[i]) {
            return true;
        }
    }
    return false;
}

void *present_wrap(const char *name, void *function) {
    Role role = function != NULL ? role_of(name) : ROLE_NONE;
    if (role == ROLE_NONE || present_is_wrapper(function)) {
        return function;
    }
    uintptr_t wanted = (uintptr_t)function | (uintptr_t)role << ROLE_SHIFT;
    for (size_t i = 0; i < SLOT_COUNT; i++) {
        uintptr_t held = 0;
        if (atomic_compare_exchange_strong(&slots[i], &held, wanted) || held == wanted) {
            return (void *)(uintptr_t)wrappers[i];
        }
    }
    return function;
}
