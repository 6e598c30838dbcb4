// Which column of a text trace holds which field.
#pragma once

#include "trace/import.h"
#include "trace/text/words.h"

typedef struct {
    size_t columns[FIELDS]; // SIZE_MAX for a field that the header does not name
    size_t width;           // of the header
} Layout;

// Reads up to and including the header row, past any titles above it.
bool layout_read(Layout *layout, Sheet *sheet, const Import *import, GError **error);
