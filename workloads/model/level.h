// Loading, shaped after SuperTux: definitions that stay, a parse tree that goes, and scenery.
#pragma once

#include "game.h"

typedef struct {
    void *data;
    size_t size;
} Block;

typedef struct {
    Block *blocks;
    uint32_t count, capacity;
} Blocks;

Blocks definitions_load(Game *game);
void definitions_unload(Blocks *definitions);

// Returns the level's scenery. The temporaries of the load are gone by then.
Blocks level_load(Game *game, const Blocks *definitions);
void level_unload(Game *game, Blocks *scenery);
