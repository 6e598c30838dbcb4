#pragma once

#include "report/folder.h"
#include "report/plots/plot.h"

typedef struct {
    const Matchup *matchup;
    const Plot *plot;
    const char *topic; // the heading that it stands under; NULL in a plan
    char *stem;        // its files' name, before .gp, .dat, .svg and .png
    char *svg;
} Picture;

// Draws every plot of every plan and matchup into the folder, and returns the Pictures in that
// order.
GPtrArray *pictures_draw(const Findings *report, const Folder *folder, GError **error);
