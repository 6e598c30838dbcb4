// An operation is one block of 8 to 64 bytes, written to once, with its share of the reset.
#include "suite.hpp"

#include <heapduel/roheap.h>
#include <heapduel/zone.h>

#include <memory_resource>
#if HAVE_APR
#include <apr_general.h>
#include <apr_pools.h>
#endif
#if HAVE_FOONATHAN
#include <foonathan/memory/memory_stack.hpp>
#endif

namespace {

constexpr std::size_t largest = 64;
constexpr std::size_t alignment = 8;

// A contender that can be told its room is told enough for a whole pass.
struct Roheap {
    hd_roheap heap;
    explicit Roheap(std::size_t) {
        hd_roheap_init(&heap, nullptr);
    }
    ~Roheap() {
        hd_roheap_free_all(&heap);
    }
    void *alloc(std::size_t size) {
        return hd_roheap_alloc(&heap, size, alignment);
    }
    void reset() {
        hd_roheap_reset(&heap);
    }
};

template <void *Alloc(hd_zone *, std::size_t, std::size_t)> struct Zone {
    hd_zone zone;
    explicit Zone(std::size_t room) {
        hd_zone_config config{};
        config.size = room;
        hd_zone_init(&zone, &config);
    }
    ~Zone() {
        hd_zone_destroy(&zone);
    }
    void *alloc(std::size_t size) {
        return Alloc(&zone, size, alignment);
    }
    void reset() {
        hd_zone_change_level(&zone);
    }
};

struct MiHeap {
    Mimalloc api = *mimalloc();
    void *heap = api.heap_new();
    explicit MiHeap(std::size_t) {}
    ~MiHeap() {
        api.heap_destroy(heap);
    }
    void *alloc(std::size_t size) {
        return api.heap_malloc_small(heap, size);
    }
    void reset() {
        api.heap_destroy(heap);
        heap = api.heap_new();
    }
};

struct Pmr {
    std::vector<char> buffer;
    std::pmr::monotonic_buffer_resource resource{buffer.data(), buffer.size()};
    explicit Pmr(std::size_t room) : buffer(room) {}
    void *alloc(std::size_t size) {
        return resource.allocate(size, alignment);
    }
    void reset() {
        resource.release();
    }
};

#if HAVE_APR
struct Apr {
    apr_pool_t *pool = nullptr;
    explicit Apr(std::size_t) {
        apr_initialize();
        apr_pool_create(&pool, nullptr);
    }
    ~Apr() {
        apr_terminate();
    }
    void *alloc(std::size_t size) {
        return apr_palloc(pool, size);
    }
    void reset() {
        apr_pool_clear(pool);
    }
};
#endif

#if HAVE_FOONATHAN
struct Foonathan {
    foonathan::memory::memory_stack<> stack;
    foonathan::memory::memory_stack<>::marker bottom = stack.top();
    explicit Foonathan(std::size_t room) : stack(room) {}
    void *alloc(std::size_t size) {
        return stack.allocate(size, alignment);
    }
    void reset() {
        stack.unwind(bottom);
    }
};
#endif

template <class Arena> void fill_and_reset(Arena &arena, const std::vector<std::uint8_t> &sizes) {
    for (const std::uint8_t size : sizes) {
        *static_cast<std::uint8_t *>(arena.alloc(size)) = size;
    }
    benchmark::ClobberMemory();
    arena.reset();
}

template <class Arena, std::size_t Count> void bump(benchmark::State &state) {
    std::mt19937_64 random = seeded_random();
    std::vector<std::uint8_t> sizes(Count);
    for (std::uint8_t &size : sizes) {
        size = static_cast<std::uint8_t>(8 + random() % (largest - 7));
    }
    Arena arena(Count * largest);
    benchmark::DoNotOptimize(&arena);
    fill_and_reset(arena, sizes);
    for ([[maybe_unused]] auto pass : state) {
        fill_and_reset(arena, sizes);
    }
    state.SetItemsProcessed(state.iterations() * static_cast<std::int64_t>(Count));
}

template <class Arena> void enter(const char *name) {
    add("bump_1k", name, 5'000, bump<Arena, 1'000>);
    add("bump_100k", name, 50, bump<Arena, 100'000>);
}

[[maybe_unused]] const bool registered = [] {
    enter<Roheap>("hd_roheap");
    enter<Zone<hd_zone_alloc_level>>("hd_zone_level");
    enter<Zone<hd_zone_alloc_temp>>("hd_zone_temp");
    if (mimalloc()) {
        enter<MiHeap>("mimalloc_heap");
    }
    enter<Pmr>("pmr_monotonic");
#if HAVE_APR
    enter<Apr>("apr_pool");
#endif
#if HAVE_FOONATHAN
    enter<Foonathan>("foonathan_stack");
#endif
    return true;
}();

} // namespace
