// Which subsystem each site belongs to.
#pragma once

#include "profile/survey.h"
#include "trace/catalog.h"

typedef struct {
    GPtrArray *names;
    uint32_t *of_site;  // index into `names`; meaningful for sites that made a request
    uint8_t *lifetimes; // by site: the Lifetime that was declared for it
} Subsystems;

void subsystems_assign(Subsystems *subsystems, const Catalog *catalog, const Survey *survey);
void subsystems_clear(Subsystems *subsystems);
