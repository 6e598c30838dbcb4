#include <heapduel/pool.hpp>

#include <memory>
#include <stdexcept>

#include "model.h"

namespace {

struct Enemy {
    HD_POOLED(Enemy);
    explicit Enemy(bool broken = false) {
        if (broken) {
            throw std::runtime_error("broken");
        }
    }
    virtual ~Enemy() = default;
    char state[64 - sizeof(void *)] = {};
};

struct Boss : Enemy {
    using Enemy::Enemy;
    char more[200] = {};
};

struct alignas(16) SameSize : Enemy {
    using Enemy::Enemy;
};

struct alignas(64) SameSizeOverAligned : Enemy {
    using Enemy::Enemy;
};

struct alignas(256) Wide {
    HD_POOLED(Wide);
    explicit Wide(bool broken = false) {
        if (broken) {
            throw std::runtime_error("broken");
        }
    }
    virtual ~Wide() = default;
};

struct alignas(512) Wider : Wide {
    using Wide::Wide;
};

static_assert(sizeof(SameSizeOverAligned) == sizeof(Enemy));

template <class Base> std::size_t used() {
    return hd_pool_stats(hd::class_pool<Base>::get()).used;
}

template <class Exception, class Action> bool throws(Action action) {
    try {
        action();
    } catch (const Exception &) {
        return true;
    }
    return false;
}

template <class Base, class Class, bool Pooled> void lives_and_dies(void **) {
    Source source{};
    hd_pool_config config{};
    config.backing = source_backing(&source);
    assert_true(hd::class_pool<Base>::start(config));
    {
        const std::unique_ptr<Base> objects[] = {std::make_unique<Class>(),
                                                 std::unique_ptr<Base>(new (std::nothrow) Class)};
        for (const auto &object : objects) {
            assert_int_equal(reinterpret_cast<std::uintptr_t>(object.get()) % alignof(Class), 0);
        }
        assert_int_equal(used<Base>(), Pooled ? 2 * sizeof(Class) : 0);
    }
    assert_true(throws<std::runtime_error>([] { delete new Class(true); }));
    assert_true(throws<std::runtime_error>([] { delete new (std::nothrow) Class(true); }));
    assert_int_equal(used<Base>(), 0);
    assert_true(hd_pool_check(hd::class_pool<Base>::get()));
    hd_pool_destroy(hd::class_pool<Base>::get());
    assert_int_equal(source.live_bytes, 0);
}

void an_exhausted_pool_throws(void **) {
    hd_pool_config config{};
    config.reserve = 1;
    config.fixed = true;
    assert_true(hd::class_pool<Enemy>::start(config));
    auto only = std::make_unique<Enemy>();
    // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): it skips a class's own delete.
    assert_true(throws<std::bad_alloc>([] { delete new Enemy; }));
    assert_true(std::unique_ptr<Enemy>(new (std::nothrow) Enemy) == nullptr);
    assert_int_equal(hd_pool_stats(hd::class_pool<Enemy>::get()).failures, 2);
    only.reset();
    hd_pool_destroy(hd::class_pool<Enemy>::get());
}

void arrays_and_placement_bypass_the_pool(void **) {
    const auto array = std::make_unique<Enemy[]>(3);
    alignas(Enemy) char place[sizeof(Enemy)];
    Enemy *placed = new (place) Enemy;
    assert_ptr_equal(placed, place);
    assert_int_equal(used<Enemy>(), 0);
    placed->~Enemy();
}

constexpr CMUnitTest named(const char *name, CMUnitTestFunction test) {
    return {name, test, nullptr, nullptr, nullptr};
}

} // namespace

int test_class_pool() {
    const CMUnitTest class_pool[] = {
        named("the_class_is_pooled", lives_and_dies<Enemy, Enemy, true>),
        named("a_larger_class_is_not", lives_and_dies<Enemy, Boss, false>),
        named("one_of_the_same_size_is", lives_and_dies<Enemy, SameSize, true>),
        named("a_stricter_one_is_not", lives_and_dies<Enemy, SameSizeOverAligned, false>),
        named("an_over_aligned_class_is", lives_and_dies<Wide, Wide, true>),
        named("its_stricter_child_is_not", lives_and_dies<Wide, Wider, false>),
        cmocka_unit_test(an_exhausted_pool_throws),
        cmocka_unit_test(arrays_and_placement_bypass_the_pool),
    };
    return cmocka_run_group_tests(class_pool, nullptr, nullptr);
}
