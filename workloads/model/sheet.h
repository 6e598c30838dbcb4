// A configuration sheet, shaped after two of Ryzom's: a row is an array with a string a cell.
#pragma once

#include "game.h"

typedef struct {
    const char ***rows;
    uint32_t row_count;
} Sheet;

Sheet sheet_load(Game *game, uint32_t row_count);
// Reads every cell.
void sheet_read(Game *game, const Sheet *sheet);
void sheet_unload(Sheet *sheet);
