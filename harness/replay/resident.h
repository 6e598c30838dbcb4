// A process's resident anonymous memory, read without allocating.
#pragma once

#include <stdint.h>

// From an open /proc/PID/statm. Quick, but some kernels let it lag by a few dozen pages.
uint64_t resident_quick(int statm);
// From an open /proc/PID/smaps_rollup. Exact, at about 10 ms a GiB.
uint64_t resident_exact(int smaps_rollup);
uint64_t resident_in_huge_pages(int smaps_rollup);
