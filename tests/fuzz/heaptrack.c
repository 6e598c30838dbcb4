#include "fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    check_import(import_heaptrack, data, size);
    return 0;
}
