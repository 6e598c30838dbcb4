#pragma once

#include "report/model.h"

// Writes the page, plots and tables into `path`. After a failure, the folder is as it was.
bool report_write(const Findings *report, const char *path, GError **error);
