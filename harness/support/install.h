// Finds heapduel's own files from where the program lies, in a build tree or an installed one.
#pragma once

// The path of a helper program or library, such as the worker. The caller frees it.
char *install_helper_path(const char *name);
// The path of a data folder or file, such as "workloads" or "plots/time.gp". The caller frees it.
char *install_data_path(const char *name);
