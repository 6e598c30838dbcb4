// The C header that adopts a plan. docs/adopting.md describes it, and header.h.in is its fixed
// part.
#pragma once

#include "support/output.h"

// Writes and commits it. `json` is a plan, with or without the advice's explanations; `path` is
// the plan's, for messages.
bool header_save(Output *output, const json_t *json, const char *path, GError **error);
