#include "scenes.h"

#include "battle.h"
#include "level.h"
#include "memory.h"
#include "sheet.h"
#include "world.h"

// At scale 1.
enum {
    LEVELS = 20,
    BATTLE_FRAMES = 360,
    SHEET_ROWS = 10000,
    TRIPS = 16,
    FRAMES_A_VISIT = 70,
    CAMPAIGN_SHEET_ROWS = 2500,
    CAMPAIGN_TRIPS = 6,
};

static void level_load_scene(Game *game) {
    Blocks definitions = definitions_load(game);
    for (uint32_t i = game_scaled(game, LEVELS); i > 0; i--) {
        memory_start_level("level");
        Blocks scenery = level_load(game, &definitions);
        memory_end_frame();
        level_unload(game, &scenery);
    }
    definitions_unload(&definitions);
}

static void bullet_churn_scene(Game *game) {
    Battle battle = {0};
    for (uint32_t i = game_scaled(game, BATTLE_FRAMES); i > 0; i--) {
        battle_step(game, &battle);
        memory_end_frame();
    }
    battle_end(&battle);
}

static void table_ingest_scene(Game *game) {
    Sheet sheet = sheet_load(game, game_scaled(game, SHEET_ROWS));
    sheet_read(game, &sheet);
    sheet_unload(&sheet);
}

static void visit(Game *game, World *world, uint32_t area) {
    memory_start_level(area == WORLD_MAP ? "world map" : "room");
    world_enter(game, world, area);
    for (int i = 0; i < FRAMES_A_VISIT; i++) {
        world_draw(game, world);
        memory_end_frame();
    }
    world_leave(world);
}

static void asset_stream_scene(Game *game) {
    World world;
    world_create(game, &world);
    for (uint32_t trip = 0; trip < game_scaled(game, TRIPS); trip++) {
        visit(game, &world, WORLD_MAP);
        visit(game, &world, world_next_room(game, &world, trip));
    }
}

static void fight_in(Game *game, World *world, uint32_t room, const Blocks *definitions) {
    memory_start_level("room");
    Blocks scenery = level_load(game, definitions);
    world_enter(game, world, room);
    memory_end_frame();
    Battle battle = {0};
    for (int i = 0; i < FRAMES_A_VISIT; i++) {
        battle_step(game, &battle);
        world_draw(game, world);
        memory_end_frame();
    }
    battle_end(&battle);
    world_leave(world);
    level_unload(game, &scenery);
}

static void campaign_scene(Game *game) {
    Blocks definitions = definitions_load(game);
    Sheet sheet = sheet_load(game, game_scaled(game, CAMPAIGN_SHEET_ROWS));
    World world;
    world_create(game, &world);
    for (uint32_t trip = 0; trip < game_scaled(game, CAMPAIGN_TRIPS); trip++) {
        visit(game, &world, WORLD_MAP);
        fight_in(game, &world, world_next_room(game, &world, trip), &definitions);
    }
    sheet_read(game, &sheet);
    sheet_unload(&sheet);
    definitions_unload(&definitions);
}

const Scene scenes[] = {
    {"level-load", level_load_scene},     {"bullet-churn", bullet_churn_scene},
    {"table-ingest", table_ingest_scene}, {"asset-stream", asset_stream_scene},
    {"campaign", campaign_scene},         {NULL, NULL},
};
