#include "battle.h"

#include "memory.h"

#include <string.h>

enum {
    WAVE_FRAMES = 60,
    BULLETS_A_VOLLEY = 20,
    MOST_VOLLEYS = 20,
    SHORTEST_FLIGHT = 20,
    LONGEST_FLIGHT = 140,
    PARTICLES_A_BURST = 3,
    PARTICLE_FRAMES = 16,
    MISSILES_IN_TEN_FRAMES = 14,
    MISSILE_SIZE = 424,
};

// A particle is a bare body; bullets and missiles start with one.
struct Body {
    Body *next;
    uint32_t x, y; // the field wraps around
    uint16_t speed_x, speed_y;
    uint32_t frames_left;
};

// The start of a bullet's script or sprite.
typedef struct {
    uint64_t *handle;
} Part;

enum { SCRIPT_SIZE = 40, SPRITE_SIZE = 32 };

typedef struct {
    Body body;
    Part *script, *sprite;
    uint64_t damage;
} Bullet;

static void launch(Game *game, Body **list, Body *body, uint32_t frames) {
    uint32_t heading = game_roll(game, UINT32_MAX);
    *body = (Body){.next = *list,
                   .speed_x = (uint16_t)heading,
                   .speed_y = (uint16_t)(heading >> 16),
                   .frames_left = frames};
    *list = body;
}

static uint32_t flight_frames(Game *game) {
    return SHORTEST_FLIGHT + game_roll(game, LONGEST_FLIGHT - SHORTEST_FLIGHT + 1);
}

SEAM Part *part_new(size_t size, uint64_t id) {
    Part *part = memset(memory_alloc(BULLETS, size), 0, size);
    part->handle = memory_alloc(BULLETS, sizeof *part->handle);
    *part->handle = id;
    return part;
}

SEAM void part_free(Part *part, size_t size) {
    memory_free(BULLETS, part->handle, sizeof *part->handle);
    memory_free(BULLETS, part, size);
}

static void fire_bullet(Game *game, Battle *battle) {
    Bullet *bullet = memory_alloc(BULLETS, sizeof *bullet);
    launch(game, &battle->bullets, &bullet->body, flight_frames(game));
    bullet->script = part_new(SCRIPT_SIZE, game->dice);
    bullet->sprite = part_new(SPRITE_SIZE, battle->frame);
    bullet->damage = game_roll(game, 100);
}

static void bullet_free(Bullet *bullet) {
    part_free(bullet->sprite, SPRITE_SIZE);
    part_free(bullet->script, SCRIPT_SIZE);
    memory_free(BULLETS, bullet, sizeof *bullet);
}

static void burst(Game *game, Battle *battle, const Bullet *bullet) {
    game_note(game, *bullet->script->handle + *bullet->sprite->handle + bullet->damage);
    for (int i = 0; i < PARTICLES_A_BURST; i++) {
        Body *particle = memory_alloc(PARTICLES, sizeof *particle);
        launch(game, &battle->particles, particle, 1 + game_roll(game, PARTICLE_FRAMES));
        particle->x = bullet->body.x;
        particle->y = bullet->body.y;
    }
}

SEAM void body_free(Subsystem kind, Body *body) {
    if (kind == BULLETS) {
        bullet_free((Bullet *)body);
    } else {
        memory_free(kind, body, kind == MISSILES ? MISSILE_SIZE : sizeof *body);
    }
}

SEAM void move_all(Game *game, Battle *battle, Subsystem kind, Body **link) {
    while (*link != NULL) {
        Body *body = *link;
        body->x += body->speed_x;
        body->y += body->speed_y;
        if (--body->frames_left != 0) {
            link = &body->next;
            continue;
        }
        *link = body->next;
        game_note(game, (uint64_t)body->x << 32 | body->y);
        if (kind == BULLETS) {
            burst(game, battle, (Bullet *)body);
        }
        body_free(kind, body);
    }
}

// A wave swells and then ebbs.
static uint32_t volleys_at(uint32_t frame) {
    uint32_t phase = frame % WAVE_FRAMES;
    uint32_t height = phase < WAVE_FRAMES / 2 ? phase : WAVE_FRAMES - phase;
    return 1 + height * (MOST_VOLLEYS - 1) / (WAVE_FRAMES / 2);
}

void battle_step(Game *game, Battle *battle) {
    for (uint32_t i = volleys_at(battle->frame) * BULLETS_A_VOLLEY; i > 0; i--) {
        fire_bullet(game, battle);
    }
    for (uint32_t i = (MISSILES_IN_TEN_FRAMES + game_roll(game, 10)) / 10; i > 0; i--) {
        Body *missile = memset(memory_alloc(MISSILES, MISSILE_SIZE), 0, MISSILE_SIZE);
        launch(game, &battle->missiles, missile, flight_frames(game));
    }
    move_all(game, battle, BULLETS, &battle->bullets);
    move_all(game, battle, MISSILES, &battle->missiles);
    move_all(game, battle, PARTICLES, &battle->particles);
    battle->frame++;
}

SEAM void free_all(Subsystem kind, Body **list) {
    while (*list != NULL) {
        Body *body = *list;
        *list = body->next;
        body_free(kind, body);
    }
}

void battle_end(Battle *battle) {
    free_all(BULLETS, &battle->bullets);
    free_all(MISSILES, &battle->missiles);
    free_all(PARTICLES, &battle->particles);
}
