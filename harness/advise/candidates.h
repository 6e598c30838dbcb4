// Which strategies suit a subsystem's profile, and are safe for it.
#pragma once

#include "advise/subject.h"

// With `one_zone`, global and level data go to the zone instead of to ROHeaps.
void candidates_propose(Subject *subject, const Evidence *evidence, bool one_zone);
