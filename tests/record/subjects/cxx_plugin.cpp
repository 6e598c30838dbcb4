// C++ that a C program loads. With ALIGNED it uses operators that the other build lacks.
#include <cstdint>
#include <cstdlib>
#include <new>

extern "C" void plugin_run(std::size_t size) {
    try {
        ::operator delete(::operator new(SIZE_MAX / 2));
        std::abort();
    } catch (const std::bad_alloc &) {
#ifdef ALIGNED
        ::operator delete (::operator new (size, std::align_val_t{8}), std::align_val_t{8});
#else
        ::operator delete(::operator new(size));
#endif
    }
}
