// Runs a Lua game without a window, and prints its result: host GAME.lua [LEVELS]
// With -DADVISED, Lua's memory goes through advice.h.
#include <heapduel/annotate.h>
#include <lauxlib.h>
#include <lualib.h>
#include <stdio.h>
#include <stdlib.h>

#ifdef ADVISED
#include "advice.h"

static void *allocate(void *user, void *block, size_t old_size, size_t size) {
    (void)user;
    if (size == 0) {
        advice_free(ADVICE_FOR_LUA, block, old_size);
        return NULL;
    }
    return advice_realloc(ADVICE_FOR_LUA, block, old_size, size);
}

#define new_state() (advice_start() ? lua_newstate(allocate, NULL) : NULL)
#else
#define new_state() luaL_newstate()
#define advice_start_level()
#define advice_end_frame()
#define advice_stop()
#endif

static int start_level(lua_State *lua) {
    const char *name = luaL_checkstring(lua, 1);
    HD_LEVEL(name);
    advice_start_level();
    return 0;
}

static int end_frame(lua_State *lua) {
    (void)lua;
    HD_FRAME();
    advice_end_frame();
    return 0;
}

int main(int argc, char **argv) {
    if (argc < 2) {
        (void)fputs("usage: host GAME.lua [LEVELS]\n", stderr);
        return 2;
    }
    lua_State *lua = new_state();
    if (lua == NULL) {
        (void)fputs("host: out of memory\n", stderr);
        return 1;
    }
    luaL_openlibs(lua);
    lua_register(lua, "start_level", start_level);
    lua_register(lua, "end_frame", end_frame);
    lua_pushstring(lua, argv[2]);
    lua_setglobal(lua, "LEVELS");
    int failed = luaL_dofile(lua, argv[1]);
    if (failed) {
        (void)fprintf(stderr, "host: %s\n", lua_tostring(lua, -1));
    }
    lua_close(lua);
    advice_stop();
    return failed;
}
