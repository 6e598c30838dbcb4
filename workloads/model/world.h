// A world map and its rooms, each with textures of the sizes that SuperTux decodes.
#pragma once

#include "game.h"
#include "memory.h"

enum { WORLD_MAP = 0, AREA_COUNT = 12, TEXTURES_AN_AREA = 64 };

typedef struct {
    uint32_t texture_sizes[AREA_COUNT][TEXTURES_AN_AREA];
    uint32_t rooms_seen;
    Resource held[TEXTURES_AN_AREA];
} World;

void world_create(Game *game, World *world);
// The room of the player's next trip: two trips in three go on, the third back to a known room.
uint32_t world_next_room(Game *game, World *world, uint32_t trip);

void world_enter(Game *game, World *world, uint32_t area);
void world_draw(Game *game, const World *world);
void world_leave(World *world);
