#include "fuzz/fuzz.h"

#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char *const encodings[] = {NULL, NULL, NULL, "gbk", "windows-1252"};
    MemoryFile file = memory_file(data, size);
    SheetOptions options = {.encoding = encodings[size % G_N_ELEMENTS(encodings)]};
    g_autoptr(Sheet) sheet = sheet_open(file.path, options, NULL);
    uint64_t line = 0;
    for (const SheetRow *row; sheet != NULL && (row = sheet_next(sheet, NULL)); line = row->line) {
        g_assert(row->line > line);
        for (size_t i = 0; i < row->count; i++) {
            g_assert(g_utf8_validate_len(row->cells[i].text, row->cells[i].size, NULL));
        }
    }
    close(file.descriptor);
    return 0;
}
