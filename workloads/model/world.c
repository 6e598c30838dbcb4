#include "world.h"

#include <stdio.h>
#include <string.h>

enum { ROOM_COUNT = AREA_COUNT - 1, DRAWS_A_FRAME = 120 };

// The counts add up to AREA_COUNT * TEXTURES_AN_AREA.
static const Bar texture_sizes[] = {
    {4 << 20, 8 << 20, 15},    {2 << 20, 4 << 20, 8},     {1 << 20, 2 << 20, 14},
    {512 << 10, 1 << 20, 9},   {256 << 10, 512 << 10, 1}, {128 << 10, 256 << 10, 12},
    {64 << 10, 128 << 10, 12}, {32 << 10, 64 << 10, 14},  {16 << 10, 32 << 10, 244},
    {8 << 10, 16 << 10, 149},  {4 << 10, 8 << 10, 290}};

static const size_t draw_sizes[] = {96, 128, 144};

// Deals the textures out like cards.
void world_create(Game *game, World *world) {
    *world = (World){0};
    uint32_t dealt = 0;
    for (const Bar *bar = texture_sizes; bar < texture_sizes + COUNT_OF(texture_sizes); bar++) {
        for (uint32_t i = 0; i < bar->count; i++, dealt++) {
            world->texture_sizes[dealt % AREA_COUNT][dealt / AREA_COUNT] = game_size_in(game, bar);
        }
    }
}

uint32_t world_next_room(Game *game, World *world, uint32_t trip) {
    uint32_t room = trip % 3 == 2 ? game_roll(game, world->rooms_seen) : world->rooms_seen++;
    return 1 + room % ROOM_COUNT;
}

static void decode(void *pixels, size_t size, const char *name) {
    unsigned colour = 0;
    while (*name != '\0') {
        colour = colour * 31 + (unsigned char)*name++;
    }
    memset(pixels, (unsigned char)colour, size);
}

void world_enter(Game *game, World *world, uint32_t area) {
    for (uint32_t i = 0; i < TEXTURES_AN_AREA; i++) {
        char name[32];
        (void)snprintf(name, sizeof name, "area%u/%u.png", area, i);
        world->held[i] = memory_acquire(TEXTURES, name, world->texture_sizes[area][i], decode);
        game_note(game, world->held[i].size);
    }
}

// Queues a command for each sprite, with a strip of its pixels, and then plays the queue.
void world_draw(Game *game, const World *world) {
    void *commands[DRAWS_A_FRAME];
    for (size_t i = 0; i < DRAWS_A_FRAME; i++) {
        size_t size = draw_sizes[i % COUNT_OF(draw_sizes)];
        const Resource *texture = &world->held[game_roll(game, TEXTURES_AN_AREA)];
        size_t offset = game_roll(game, (uint32_t)(texture->size - size));
        commands[i] =
            memcpy(memory_alloc(DRAWING, size), (const char *)texture->data + offset, size);
    }
    for (size_t i = 0; i < DRAWS_A_FRAME; i++) {
        size_t size = draw_sizes[i % COUNT_OF(draw_sizes)];
        game_read(game, commands[i], size);
        memory_free(DRAWING, commands[i], size);
    }
}

void world_leave(World *world) {
    for (size_t i = 0; i < TEXTURES_AN_AREA; i++) {
        memory_release(TEXTURES, world->held[i]);
    }
}
