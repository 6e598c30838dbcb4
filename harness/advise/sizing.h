// Follows every candidate through the recordings: sets its parameters from the sizing part, and
// rules it out if any part shows that it would waste memory or grow without bound.
#pragma once

#include "advise/subject.h"

// Also counts the evidence's late frames and levels. With `reserve_all`, a pool reserves its blocks
// however much memory that takes.
bool sizing_apply(GPtrArray *subjects, Evidence *evidence, LoadModel model, bool reserve_all,
                  GError **error);
