#include "level.h"

#include "memory.h"

#include <stdbool.h>
#include <string.h>

// The counts are those of SuperTux's 30 levels; docs/model-game.md names their subsystems.
enum {
    DEFINITION_COUNT = 55000,
    NODES_A_LEVEL = 8900,
    LISTS_A_LEVEL = 15,
    SCENERY_A_LEVEL = 3700,
    SETTINGS_A_LEVEL = 5200,
    SETTINGS_AN_OBJECT = 16,
    FIRST_LIST_SIZE = 512,
    SMALL_SCENERY_BARS = 6,
};

static const Bar node_sizes[] = {{32, 32, 165662}, {24, 24, 60517},  {16, 16, 21064},
                                 {64, 64, 12394},  {128, 128, 6547}, {256, 256, 1114}};

// Where a list that doubles stops growing.
static const Bar list_sizes[] = {
    {1 << 10, 1 << 10, 58}, {1 << 11, 1 << 11, 58}, {1 << 12, 1 << 12, 36},
    {1 << 13, 1 << 13, 37}, {1 << 15, 1 << 15, 32}, {1 << 16, 1 << 16, 48},
    {1 << 18, 1 << 18, 66}, {1 << 19, 1 << 19, 93}, {1 << 20, 1 << 20, 12}};

static const Bar scenery_sizes[] = {
    {17, 32, 47108},    {33, 64, 41242},      {65, 128, 28834},    {1, 8, 11627},
    {9, 16, 9722},      {129, 256, 6103},     {513, 513, 9513},    {257, 512, 2827},
    {514, 1024, 1848},  {1025, 2048, 1687},   {2049, 4096, 652},   {4097, 8192, 2286},
    {8193, 16384, 473}, {16385, 32768, 1081}, {32769, 65536, 157}, {65537, 262144, 94}};

static const Bar setting_sizes[] = {{17, 32, 40509},   {33, 64, 32188},   {65, 128, 27596},
                                    {513, 513, 25436}, {129, 256, 10461}, {1, 8, 8339},
                                    {9, 16, 7429},     {257, 512, 1858},  {514, 1024, 1298},
                                    {1025, 8192, 330}, {8193, 32768, 43}};

static inline uint32_t draw_size(Game *game, const Bar *bars, size_t count) {
    uint32_t total = 0;
    for (size_t i = 0; i < count; i++) {
        total += bars[i].count;
    }
    uint32_t rank = game_roll(game, total);
    size_t chosen = 0;
    while (chosen + 1 < count && rank >= bars[chosen].count) {
        rank -= bars[chosen++].count;
    }
    return game_size_in(game, &bars[chosen]);
}

// What a block holds depends on all that was read before, so damage anywhere shows in the checksum.
SEAM Block block_new(Game *game, Subsystem subsystem, size_t size) {
    return (Block){memset(memory_alloc(subsystem, size), (int)(game->checksum >> 56), size), size};
}

SEAM Blocks blocks_new(Subsystem subsystem, uint32_t capacity) {
    return (Blocks){memory_alloc(subsystem, capacity * sizeof(Block)), 0, capacity};
}

SEAM void blocks_free(Subsystem subsystem, Blocks *list) {
    for (uint32_t i = 0; i < list->count; i++) {
        memory_free(subsystem, list->blocks[i].data, list->blocks[i].size);
    }
    memory_free(subsystem, list->blocks, list->capacity * sizeof(Block));
}

static void blocks_read(Game *game, const Blocks *list) {
    for (uint32_t i = 0; i < list->count; i++) {
        game_read(game, list->blocks[i].data, list->blocks[i].size);
    }
}

Blocks definitions_load(Game *game) {
    Blocks definitions = blocks_new(DEFINITIONS, DEFINITION_COUNT);
    while (definitions.count < definitions.capacity) {
        size_t size = draw_size(game, scenery_sizes, SMALL_SCENERY_BARS);
        game_note(game, size);
        definitions.blocks[definitions.count++] = block_new(game, DEFINITIONS, size);
    }
    return definitions;
}

void definitions_unload(Blocks *definitions) {
    blocks_free(DEFINITIONS, definitions);
}

static Block parse_list(Game *game) {
    size_t final_size = draw_size(game, list_sizes, COUNT_OF(list_sizes));
    Block list = block_new(game, PARSER, FIRST_LIST_SIZE);
    for (; list.size < final_size; list.size *= 2) {
        list.data = memory_realloc(PARSER, list.data, list.size, 2 * list.size);
        memset((char *)list.data + list.size, (int)game_roll(game, 256), list.size);
    }
    return list;
}

static Blocks parse_level(Game *game, uint32_t percent) {
    Blocks tree = blocks_new(PARSER, NODES_A_LEVEL * percent / 100);
    while (tree.count < tree.capacity) {
        bool is_list = game_roll(game, NODES_A_LEVEL) < LISTS_A_LEVEL;
        Block node =
            is_list ? parse_list(game)
                    : block_new(game, PARSER, draw_size(game, node_sizes, COUNT_OF(node_sizes)));
        game_note(game, node.size);
        tree.blocks[tree.count++] = node;
    }
    return tree;
}

// An object's settings are built, read and dropped, the newest first half of the time.
static void configure_object(Game *game) {
    Block settings[SETTINGS_AN_OBJECT];
    for (size_t i = 0; i < SETTINGS_AN_OBJECT; i++) {
        settings[i] =
            block_new(game, SETTINGS, draw_size(game, setting_sizes, COUNT_OF(setting_sizes)));
    }
    bool newest_first = game_roll(game, 2) == 0;
    for (size_t i = 0; i < SETTINGS_AN_OBJECT; i++) {
        Block setting = settings[newest_first ? SETTINGS_AN_OBJECT - 1 - i : i];
        game_read(game, setting.data, setting.size);
        memory_free(SETTINGS, setting.data, setting.size);
    }
}

Blocks level_load(Game *game, const Blocks *definitions) {
    uint32_t percent = 50 + game_roll(game, 101);
    Blocks tree = parse_level(game, percent);
    blocks_read(game, &tree);
    Blocks scenery = blocks_new(SCENERY, SCENERY_A_LEVEL * percent / 100);
    while (scenery.count < scenery.capacity) {
        Block definition = definitions->blocks[game_roll(game, definitions->count)];
        game_read(game, definition.data, definition.size);
        size_t size = draw_size(game, scenery_sizes, COUNT_OF(scenery_sizes));
        scenery.blocks[scenery.count++] = block_new(game, SCENERY, size);
        if (game_roll(game, SCENERY_A_LEVEL * SETTINGS_AN_OBJECT) < SETTINGS_A_LEVEL) {
            configure_object(game);
        }
    }
    blocks_free(PARSER, &tree);
    return scenery;
}

void level_unload(Game *game, Blocks *scenery) {
    blocks_read(game, scenery);
    blocks_free(SCENERY, scenery);
}
