// The default grouping.
#pragma once

#include "profile/families.h"

// Appends to `text` the rules that divide the `open` calls into about a dozen subsystems. They take
// no name in the set `reserved`.
void grouping_write_rules(const Calls *calls, const GArray *families, GPtrArray *open,
                          GHashTable *reserved, GString *text);
