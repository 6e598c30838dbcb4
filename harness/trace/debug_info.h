// Finds the functions and source lines at an address in DWARF. libdw's own look-ups search a whole
// unit each time and need .debug_aranges, which clang leaves out; this indexes each unit once.
#pragma once

#include <elfutils/libdw.h>
#include <glib.h>

typedef struct DebugInfo DebugInfo;

// The text lasts as long as the Dwarf and the DebugInfo. Any of it may be NULL.
typedef struct {
    const char *linkage_name;
    const char *scope; // namespaces and classes around `name`, each followed by "::"
    const char *name;
    const char *folder; // what a relative `file` is relative to
    const char *file;
    int line;
} SourceFrame;

DebugInfo *debug_info_new(Dwarf *dwarf);
void debug_info_free(DebugInfo *info);
// Appends a SourceFrame for each function at the address, the innermost first.
void debug_info_find(DebugInfo *info, Dwarf_Addr address, GArray *frames);
