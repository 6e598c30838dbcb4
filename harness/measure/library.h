// Looks into a shared library without loading it, which would run its code in this process.
#pragma once

#include <stdbool.h>

bool library_defines(const char *path, const char *symbol);
