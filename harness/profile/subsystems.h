// Which subsystem each site belongs to.
#pragma once

#include "profile/rules.h"
#include "profile/survey.h"
#include "trace/catalog.h"

// The arrays by site are meaningful for the sites that made a request in the survey.
typedef struct {
    GPtrArray *names;   // those with a request in the survey
    uint32_t *of_site;  // index into `names`
    uint8_t *lifetimes; // by site: the Lifetime that the rules, or else the game, declared for it
    bool *ignored;      // by site: a rule leaves it out
    // An origin is the call that a programmer would edit: the first frame that is no wrapper. Its
    // name, such as "Level::load (level.cpp:42)" or "game+0x1a2b", is the same in every recording
    // of a build. Origin 0 is "unknown".
    GPtrArray *origins;
    uint32_t *origin_of_site;
    // The rules given, and those that the default grouping came to. They divide another recording
    // of the same game in the same way.
    char *rules_text;
} Subsystems;

// `rules` may be NULL. It needs no scan, so a plan's rules can divide an open workload again; what
// they would leave out is then in the subsystem "other".
void subsystems_assign(Subsystems *subsystems, const Catalog *catalog, const Survey *survey,
                       const Rules *rules);
// Keeps only the names that have a request in a narrower survey.
void subsystems_drop_unused(Subsystems *subsystems, const Catalog *catalog, const Survey *survey);
void subsystems_clear(Subsystems *subsystems);
