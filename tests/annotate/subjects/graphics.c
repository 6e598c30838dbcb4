// Built as two libraries: GLX with -DGLX, and the rest, which presents through it.
#include "graphics.h"

#include <errno.h>
#include <string.h>

#ifdef GLX
static int swap(int a, int b, int c, int d, int e) {
    errno = EDOM;
    return a + b + c + d + e;
}

int glXSwapBuffers(int a, int b, int c, int d, int e) {
    return swap(a, b, c, d, e);
}

Present *glXGetProcAddressARB(const char *name) {
    return strstr(name, "Damage") ? NULL : swap;
}
#else
#define DEFINE(name)                                                                               \
    int name(int a, int b, int c, int d, int e) {                                                  \
        return glXSwapBuffers(a, b, c, d, e);                                                      \
    }
PRESENTS(DEFINE)
DEFINE(SDL_UpdateRect)

Present *eglGetProcAddress(const char *name) {
    return glXGetProcAddressARB(name);
}

Present *SDL_GL_GetProcAddress(const char *name) {
    return eglGetProcAddress(name);
}
#endif
