// Linked against graphics.c, as a program or a plugin. It presents 16 frames.
#include "graphics.h"
#include "record/subjects/check.h"

#include <errno.h>
#include <heapduel/annotate.h>
#include <stdlib.h>

#define CALL(name) CHECK(name(1, 2, 3, 4, 5) == 15);

int play(void);
int play(void) {
    PRESENTS(CALL)
    errno = 0;
    CALL(glXSwapBuffers)
    CHECK(errno == EDOM);
    CALL(SDL_UpdateRect) // part of the screen, and no frame
    SDL_UpdateRect(1, 0, 0, 0, 0);
    Present *volatile taken = SDL_GL_SwapWindow;
    CALL(taken)
    CALL(glXGetProcAddressARB("glXSwapBuffers"))
    CALL(eglGetProcAddress("eglSwapBuffers"))
    CALL(SDL_GL_GetProcAddress("glXSwapBuffers"))
    CALL(SDL_GL_GetProcAddress("glClear"))
    CHECK(eglGetProcAddress("eglSwapBuffersWithDamageKHR") == NULL);
    return 0;
}

#ifndef PLUGIN
int main(int argc, char **argv) {
    (void)argv;
    play();
    for (size_t size = 101; argc > 1 && size <= 102; size++) {
        free(malloc(size));
        HD_FRAME();
        CALL(SDL_RenderPresent)
    }
    return 0;
}
#endif
