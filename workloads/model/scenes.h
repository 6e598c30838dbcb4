#pragma once

#include "game.h"

typedef struct {
    const char *name;
    void (*play)(Game *game);
} Scene;

// Ends with a scene that has no name.
extern const Scene scenes[];
