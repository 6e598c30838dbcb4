// A game that is linked against no graphics library.
#undef _GNU_SOURCE
#define _GNU_SOURCE
#include "graphics.h"
#include "record/subjects/check.h"

#include <dlfcn.h>
#include <stdint.h>

#pragma weak eglSwapBuffers

static uintptr_t load(const char *library, const char *name, int scope) {
    void *handle = dlopen(library, RTLD_LAZY | scope);
    CHECK(handle != NULL);
    void *function = dlsym(scope == RTLD_GLOBAL ? RTLD_DEFAULT : handle, name);
    CHECK(function != NULL && dlerror() == NULL);
    return (uintptr_t)function;
}

static void plugin(char **arguments) {
    CHECK(((int (*)(void))load(arguments[0], arguments[1], RTLD_LOCAL))() == 0);
}

static void loads(char **arguments) {
    CHECK(((Present *)load(arguments[0], "SDL_RenderPresent", RTLD_LOCAL))(1, 2, 3, 4, 5) == 15);
    CHECK(dlsym(RTLD_DEFAULT, "SDL_RenderPresent") == NULL);
    LookUp *look_up = (LookUp *)load(arguments[0], "eglGetProcAddress", RTLD_LOCAL);
    CHECK(look_up("eglSwapBuffers")(1, 2, 3, 4, 5) == 15);
    CHECK(((Present *)load(arguments[0], "SDL_Flip", RTLD_GLOBAL))(1, 2, 3, 4, 5) == 15);
}

static void probes(char **arguments) {
    (void)arguments;
    CHECK(eglSwapBuffers == NULL);
    CHECK(dlsym(RTLD_DEFAULT, "glXSwapBuffers") == NULL && dlerror() != NULL);
    CHECK(dlsym(dlopen(NULL, RTLD_NOW), "SDL_GL_GetProcAddress") == NULL && dlerror() != NULL);
    CHECK(dlsym(RTLD_NEXT, "SDL_RenderPresent") == NULL);
    // What follows this program is the recorder's malloc; what follows the recorder is libc's.
    CHECK(dlsym(RTLD_NEXT, "malloc") == dlsym(RTLD_DEFAULT, "malloc"));
}

int main(int argc, char **argv) {
    (void)argc;
    return play_scene(argv,
                      (Scene[]){{"plugin", plugin}, {"loads", loads}, {"probes", probes}, {0}});
}
