// What every part of the game shares: its dice, and the checksum of its work.
#pragma once

#include <stddef.h>
#include <stdint.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

typedef struct {
    uint64_t dice;
    uint64_t checksum;
    double scale;
} Game;

// A whole number below `limit`, from the high bits of Knuth's 64-bit congruential generator.
static inline uint32_t game_roll(Game *game, uint32_t limit) {
    game->dice = game->dice * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)((game->dice >> 32) * limit >> 32);
}

static inline void game_note(Game *game, uint64_t value) {
    game->checksum = (game->checksum ^ value ^ game->checksum >> 32) * 0x9e3779b97f4a7c15U;
}

// Notes one byte of each cache line, and the last.
static inline void game_read(Game *game, const void *data, size_t size) {
    const unsigned char *bytes = data;
    uint64_t sum = bytes[size - 1];
    for (size_t i = 0; i < size; i += 64) {
        sum += bytes[i];
    }
    game_note(game, sum);
}

// At least 1.
static inline uint32_t game_scaled(const Game *game, uint32_t count) {
    double scaled = count * game->scale;
    return scaled < 1 ? 1 : (uint32_t)scaled;
}

// A bar of a histogram: `count` blocks of a real recording had between `low` and `high` bytes.
typedef struct {
    uint32_t low, high, count;
} Bar;

static inline uint32_t game_size_in(Game *game, const Bar *bar) {
    return bar->low + game_roll(game, bar->high - bar->low + 1);
}
