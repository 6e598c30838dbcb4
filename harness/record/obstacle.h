// Why a program cannot be recorded. Each message names the cause and the way out; the caller frees
// it.
#pragma once

// `program` is a path, or a name to look up in PATH. `flags` are ExecFlags. NULL if nothing is in
// the way, or if there is no such program.
char *obstacle_find(const char *program, unsigned flags);
char *obstacle_own_malloc(const char *program, const char *owner);
char *obstacle_no_shared_memory(int pid);
char *obstacle_never_connected(const char *program);
