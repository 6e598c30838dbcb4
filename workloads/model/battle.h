// Waves of bullets that burst into particles, shaped after a LÖVE shooter, and Doom's missiles.
#pragma once

#include "game.h"

typedef struct Body Body;

// Starts zeroed. Each list has its newest body first.
typedef struct {
    Body *bullets, *missiles, *particles;
    uint32_t frame;
} Battle;

void battle_step(Game *game, Battle *battle);
void battle_end(Battle *battle);
