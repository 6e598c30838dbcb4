// C++ that a C program loads.
#include <cstdint>
#include <cstdlib>
#include <new>

extern "C" void plugin_run(std::size_t size) {
    try {
        ::operator delete(::operator new(SIZE_MAX / 2));
        std::abort();
    } catch (const std::bad_alloc &) {
        ::operator delete(::operator new(size));
    }
}
