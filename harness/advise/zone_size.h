// Sizes the one zone that the chosen subsystems share, over all recordings.
#pragma once

#include "advise/advice.h"

// Fills in the advice's `zone`, and each zone choice's size.
bool size_zone(Advice *advice, GError **error);
