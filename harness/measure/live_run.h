// One run of a real game under one allocator.
#pragma once

#include "measure/live/protocol.h"
#include "replay/base.h"

typedef struct {
    char **command;
    bool huge_pages;
    Base witness;
} LiveGame;

// `library` is the file that must serve malloc. Fails unless the game ends with status 0 and that
// is proved. Either way, none of its processes is left.
bool live_run(const LiveGame *game, const Base *base, const char *library, Receipt *receipt,
              GError **error);
