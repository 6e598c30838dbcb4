// The same four subsystems in C, told apart by prefix alone, each on a thread of its own.
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#define APART __attribute__((noinline))

APART static void *must_get(size_t size) {
    void *block = malloc(size);
    if (block == NULL) {
        abort();
    }
    return block;
}

APART static void game_physics_contact(void) {
    free(must_get(40));
}

APART static void game_physics_step(void) {
    game_physics_contact();
    free(must_get(96));
}

APART static void game_audio_mix(void) {
    free(must_get(4096));
}

APART static void game_ai_think(void) {
    free(must_get(200));
}

APART static void game_ui_draw(void) {
    free(strdup("score"));
    free(must_get(24));
}

static void *game_play(void *work) {
    for (int tick = 0; tick < 500; tick++) {
        (*(void (**)(void))work)();
    }
    return NULL;
}

int main(void) {
    void (*work[])(void) = {game_physics_step, game_audio_mix, game_ai_think, game_ui_draw};
    for (int i = 0; i < 4; i++) {
        pthread_t thread;
        pthread_create(&thread, NULL, game_play, (void *)&work[i]);
        pthread_join(thread, NULL);
    }
    return 0;
}
