// An operation is one object made and one dropped.
#include "suite.hpp"

#include <heapduel/pool.hpp>

#include <memory_resource>
#if HAVE_BOOST
#include <boost/pool/pool.hpp>
#endif
#if HAVE_FOONATHAN
#include <foonathan/memory/memory_pool.hpp>
#endif

namespace {

struct Bullet {
    explicit Bullet(std::uint64_t number) : id(number) {}
    std::uint64_t id;
    float state[14];
};

struct PooledBullet : Bullet {
    using Bullet::Bullet;
    HD_POOLED(PooledBullet);
};

struct Ours {
    ~Ours() {
        hd_pool_destroy(hd::class_pool<PooledBullet>::get());
    }
    Bullet *make(std::uint64_t id) {
        return new PooledBullet(id);
    }
    void drop(Bullet *bullet) {
        delete static_cast<PooledBullet *>(bullet);
    }
};

struct Glibc {
    Bullet *make(std::uint64_t id) {
        return new Bullet(id);
    }
    void drop(Bullet *bullet) {
        delete bullet;
    }
};

struct Mi {
    Mimalloc api = *mimalloc();
    Bullet *make(std::uint64_t id) {
        return new (api.malloc_small(sizeof(Bullet))) Bullet(id);
    }
    void drop(Bullet *bullet) {
        api.free(bullet);
    }
};

struct Pmr {
    std::pmr::unsynchronized_pool_resource pool;
    Bullet *make(std::uint64_t id) {
        return new (pool.allocate(sizeof(Bullet), alignof(Bullet))) Bullet(id);
    }
    void drop(Bullet *bullet) {
        pool.deallocate(bullet, sizeof(Bullet), alignof(Bullet));
    }
};

#if HAVE_BOOST
struct Boost {
    boost::pool<> pool{sizeof(Bullet)};
    Bullet *make(std::uint64_t id) {
        return new (pool.malloc()) Bullet(id);
    }
    void drop(Bullet *bullet) {
        pool.free(bullet);
    }
};
#endif

#if HAVE_FOONATHAN
struct Foonathan {
    foonathan::memory::memory_pool<> pool{sizeof(Bullet), 64 * 1024};
    Bullet *make(std::uint64_t id) {
        return new (pool.allocate_node()) Bullet(id);
    }
    void drop(Bullet *bullet) {
        pool.deallocate_node(bullet);
    }
};
#endif

// In a game other code can reach the pool, so the compiler may not keep it in registers for good.
template <class Pool> void burst(benchmark::State &state) {
    constexpr int count = 20;
    Pool pool;
    Bullet *bullets[count];
    benchmark::DoNotOptimize(&pool);
    benchmark::DoNotOptimize(&bullets);
    for ([[maybe_unused]] auto pass : state) {
        std::uint64_t id = 0;
        for (Bullet *&bullet : bullets) {
            bullet = pool.make(id++);
        }
        benchmark::ClobberMemory();
        for (Bullet *bullet : bullets) {
            pool.drop(bullet);
        }
        benchmark::ClobberMemory();
    }
    state.SetItemsProcessed(state.iterations() * count);
}

template <class Pool, std::size_t Live> void churn(benchmark::State &state) {
    std::mt19937_64 random = seeded_random();
    std::vector<std::uint32_t> victims(1'000'000);
    for (std::uint32_t &victim : victims) {
        victim = static_cast<std::uint32_t>(random() % Live);
    }
    Pool pool;
    benchmark::DoNotOptimize(&pool);
    std::vector<Bullet *> bullets(Live);
    for (Bullet *&bullet : bullets) {
        bullet = pool.make(0);
    }
    for ([[maybe_unused]] auto pass : state) {
        for (const std::uint32_t victim : victims) {
            pool.drop(bullets[victim]);
            benchmark::ClobberMemory(); // or the two would cancel out
            bullets[victim] = pool.make(victim);
        }
    }
    for (Bullet *bullet : bullets) {
        pool.drop(bullet);
    }
    state.SetItemsProcessed(state.iterations() * static_cast<std::int64_t>(victims.size()));
}

template <class Pool> void enter(const char *name) {
    add("pool_burst_20", name, 100'000, burst<Pool>);
    add("pool_churn_10k", name, 2, churn<Pool, 10'000>);
    add("pool_churn_1m", name, 1, churn<Pool, 1'000'000>);
}

[[maybe_unused]] const bool registered = [] {
    enter<Ours>("hd_pool");
    enter<Glibc>("glibc");
    if (mimalloc()) {
        enter<Mi>("mimalloc");
    }
    enter<Pmr>("pmr_pool");
#if HAVE_FOONATHAN
    enter<Foonathan>("foonathan_pool");
#endif
#if HAVE_BOOST
    enter<Boost>("boost_pool");
#endif
    return true;
}();

} // namespace
