// Names catalog locations from the files of their modules: by DWARF with inlined frames (also from
// a separate debug file), else by the symbol table, else by dynamic symbols. Nothing is downloaded.
#pragma once

#include "trace/catalog.h"

typedef struct Symbolizer Symbolizer;
typedef struct SymbolFile SymbolFile;

// Removes DEBUGINFOD_URLS from the environment: start other programs first.
Symbolizer *symbolizer_new(void);
void symbolizer_free(Symbolizer *symbolizer);

// Opens the file now, so that it may be replaced or deleted afterwards, and reads it only when it
// is first asked about. The symbolizer owns the result. NULL if it is no readable ELF file.
SymbolFile *symbolizer_open(Symbolizer *symbolizer, const char *path);

// Sets the symbols of a location, whose offset is a return address less the module's load bias.
// It stays unnamed if `file` is NULL or knows nothing of it. Source paths lose their home folder.
void symbolize_location(SymbolFile *file, Catalog *catalog, uint32_t location);
