#pragma once

#include <glib.h>
#include <stdbool.h>

// Runs the scripts, which are named relative to `folder`, in at most one gnuplot a core.
bool gnuplot_run(const char *folder, const GPtrArray *scripts, GError **error);
