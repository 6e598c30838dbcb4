// A preload that fails leaves glibc in charge without a word, so the worker checks who it got.
#pragma once

#include "replay/job.h"

// Fails the job unless its library serves malloc. Reports the library's path and version.
void prove_allocator(const Job *job, Report *report);

// Whether a function comes from the same library as malloc.
bool prove_same_library(const char *function);
