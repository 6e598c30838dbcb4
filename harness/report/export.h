// The answers and tables as report.md, and each table as report-NAME.csv.
#pragma once

#include "report/folder.h"
#include "report/model.h"

bool export_markdown(const Findings *report, const Folder *folder, GError **error);
bool export_csv(const Findings *report, const Folder *folder, GError **error);
