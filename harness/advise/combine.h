// Measures the subjects' choices as one plan.
#pragma once

#include "advise/advice.h"

// Gains do not add up, so the worst choices are withdrawn until the whole holds. Also settles the
// plan's base.
bool combine(Advice *advice, GError **error);

// The race that picked the winners favours them, so this takes the figures from a new one.
bool confirm(Advice *advice, GError **error);
