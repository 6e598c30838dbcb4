// A stand-in for SDL, GLX and EGL. Each present returns the sum of its arguments and sets errno.
#pragma once

#define PRESENTS(X)                                                                                \
    X(SDL_Flip)                                                                                    \
    X(SDL_UpdateRects)                                                                             \
    X(SDL_GL_SwapBuffers)                                                                          \
    X(SDL_GL_SwapWindow)                                                                           \
    X(SDL_RenderPresent)                                                                           \
    X(SDL_UpdateWindowSurface)                                                                     \
    X(SDL_UpdateWindowSurfaceRects)                                                                \
    X(eglSwapBuffers) X(eglSwapBuffersWithDamageEXT) X(eglSwapBuffersWithDamageKHR)

typedef int Present(int a, int b, int c, int d, int e);
typedef Present *LookUp(const char *name);

#define DECLARE(name) Present name;
PRESENTS(DECLARE)
Present glXSwapBuffers, SDL_UpdateRect;
LookUp glXGetProcAddressARB, eglGetProcAddress, SDL_GL_GetProcAddress;
