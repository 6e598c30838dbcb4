#include "model.h"

int main(void) {
    return test_buffer() + test_roheap() + test_pool() + test_class_pool() + test_zone() +
           test_strings() + test_inline_paths() + test_lru() + test_lru_model() + test_misuse();
}
