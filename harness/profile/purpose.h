// What shared code works for. A parser's blocks are all short-lived, yet one owner makes a level
// from them and another a tileset that stays.
#pragma once

#include "profile/calls.h"

// `members` are calls that originate in one family. Returns the family of a caller whose own data
// lives much longer or shorter than that of their main caller, or 0.
uint32_t purpose_odd_owner(const Calls *calls, uint32_t family_count, const GPtrArray *members);
