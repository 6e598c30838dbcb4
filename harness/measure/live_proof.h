// Decides from the witness's testimony whether one library served malloc throughout a run.
#pragma once

#include "measure/live/protocol.h"

#include <glib.h>
#include <stdbool.h>

// `game` was started as process `pid`, and `library` is the path of the allocator it should have.
bool live_proof_check(const char *testimony_path, const char *game, int pid, const char *library,
                      GError **error);
