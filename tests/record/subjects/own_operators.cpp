// An engine library whose operator new puts a header in front of each block.
#include <cstdlib>
#include <new>

void *operator new(std::size_t size) {
    auto *header = static_cast<char *>(std::malloc(size + 16));
    return header + 16;
}

void operator delete(void *block) noexcept {
    std::free(static_cast<char *>(block) - 16);
}

void operator delete(void *block, std::size_t) noexcept {
    operator delete(block);
}
