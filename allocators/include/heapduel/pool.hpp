/* Gives a C++17 class one pool in the whole program, behind plain new and delete:
 *
 *     class Bullet {
 *     public:
 *         HD_POOLED(Bullet);
 *     };
 *
 * A derived class that is larger or more strictly aligned, and any array, goes to the global
 * operators. As ever, deleting through a base needs a virtual destructor. An exhausted pool throws
 * std::bad_alloc (or aborts, without exceptions), and new (std::nothrow) gives nullptr.
 * The pool takes no lock: make and delete a class's objects on one thread at a time. */
#ifndef HEAPDUEL_POOL_HPP
#define HEAPDUEL_POOL_HPP

#include "pool.h"

#include <cstddef>
#include <cstdlib>
#include <new>

namespace hd {

template <class T> class class_pool {
  public:
    /* To reserve, clear, measure or destroy. Clearing runs no destructors. */
    static hd_pool *get() noexcept {
        return hd_pool_singleton(&pool, sizeof(T), alignment());
    }

    /* Optional; drops what the pool held. The size and alignment in `config` are ignored. */
    static bool start(const hd_pool_config &config) noexcept {
        return hd_pool_start_singleton(&pool, sizeof(T), alignment(), &config);
    }

    /* The rest serves HD_POOLED. `Align` is std::align_val_t, or nothing. */
    template <class... Align> static void *allocate(std::size_t size, Align... align) {
        if (!serves(size, align...)) {
            return ::operator new(size, align...);
        }
        void *block;
        return hd_pool_take_ready(&pool, &block) ? block : grow_or_throw();
    }

    template <class... Align> static void *try_allocate(std::size_t size, Align... align) noexcept {
        return serves(size, align...) ? hd_pool_take(get())
                                      : ::operator new(size, align..., std::nothrow);
    }

    template <class... Align>
    static void deallocate(void *block, std::size_t size, Align... align) noexcept {
        if (serves(size, align...)) {
            hd_pool_return(&pool, block);
        } else {
            ::operator delete(block, align...);
        }
    }

    /* When a constructor throws, the language may not tell the size. */
    template <class... Align> static void abandon(void *block, Align... align) noexcept {
        deallocate(block, hd_pool_owns(&pool, block) ? sizeof(T) : 0, align...);
    }

  private:
    static inline hd_pool pool{};

    /* Plain operator new is not told the alignment, and a derived class of the same size may need
     * as much as its size allows. */
    static constexpr std::size_t alignment() {
        constexpr std::size_t by_size = sizeof(T) & (~sizeof(T) + 1);
        constexpr std::size_t untold = __STDCPP_DEFAULT_NEW_ALIGNMENT__;
        constexpr std::size_t natural = by_size < untold ? by_size : untold;
        return alignof(T) > natural ? alignof(T) : natural;
    }

    static constexpr bool serves(std::size_t size, std::align_val_t align = std::align_val_t{1}) {
        return size == sizeof(T) && static_cast<std::size_t>(align) <= alignment();
    }

    static void *grow_or_throw() {
        if (void *block = hd_pool_take_slow(get())) {
            return block;
        }
#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
        throw std::bad_alloc();
#else
        std::abort();
#endif
    }
};

} // namespace hd

/* NOLINTBEGIN(misc-new-delete-overloads): the check does not count a sized delete. */
#define HD_POOLED(Class)                                                                           \
    static void *operator new(std::size_t hd_size) {                                               \
        return ::hd::class_pool<Class>::allocate(hd_size);                                         \
    }                                                                                              \
    static void *operator new(std::size_t hd_size, std::align_val_t hd_align) {                    \
        return ::hd::class_pool<Class>::allocate(hd_size, hd_align);                               \
    }                                                                                              \
    static void *operator new(std::size_t hd_size, const std::nothrow_t &) noexcept {              \
        return ::hd::class_pool<Class>::try_allocate(hd_size);                                     \
    }                                                                                              \
    static void *operator new(std::size_t hd_size, std::align_val_t hd_align,                      \
                              const std::nothrow_t &) noexcept {                                   \
        return ::hd::class_pool<Class>::try_allocate(hd_size, hd_align);                           \
    }                                                                                              \
    static void *operator new(std::size_t, void *hd_place) noexcept {                              \
        return hd_place;                                                                           \
    }                                                                                              \
    static void operator delete(void *hd_block, std::size_t hd_size) noexcept {                    \
        ::hd::class_pool<Class>::deallocate(hd_block, hd_size);                                    \
    }                                                                                              \
    static void operator delete(void *hd_block, std::size_t hd_size,                               \
                                std::align_val_t hd_align) noexcept {                              \
        ::hd::class_pool<Class>::deallocate(hd_block, hd_size, hd_align);                          \
    }                                                                                              \
    /* Compilers look for this form when a constructor throws. As a template, it is never */       \
    /* chosen by delete, which keeps the size. */                                                  \
    template <class = void>                                                                        \
    static void operator delete(void *hd_block, std::align_val_t hd_align) noexcept {              \
        ::hd::class_pool<Class>::abandon(hd_block, hd_align);                                      \
    }                                                                                              \
    static void operator delete(void *hd_block, const std::nothrow_t &) noexcept {                 \
        ::hd::class_pool<Class>::abandon(hd_block);                                                \
    }                                                                                              \
    static void operator delete(void *hd_block, std::align_val_t hd_align,                         \
                                const std::nothrow_t &) noexcept {                                 \
        ::hd::class_pool<Class>::abandon(hd_block, hd_align);                                      \
    }                                                                                              \
    static void operator delete(void *, void *) noexcept {}                                        \
    static_assert(true, "takes the semicolon")
/* NOLINTEND(misc-new-delete-overloads) */

#endif
