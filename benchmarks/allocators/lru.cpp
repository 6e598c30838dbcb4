// An operation is one request to a warm cache that has room for a quarter of the names.
#include "suite.hpp"

#include <heapduel/lru.h>

#include <list>
#include <string_view>
#include <unordered_map>

namespace {

constexpr std::size_t item_size = 4096;

struct Ours {
    hd_lru cache;
    explicit Ours(std::size_t budget) {
        hd_lru_config config{};
        config.budget = budget;
        hd_lru_init(&cache, &config);
    }
    ~Ours() {
        hd_lru_destroy(&cache);
    }
    void *request(const std::string &name, std::size_t size) {
        hd_lru_item *item = hd_lru_acquire(&cache, name.data(), name.size(), size, this, nullptr);
        void *value = item->value;
        hd_lru_release(&cache, item);
        return value;
    }
    std::uint64_t misses() const {
        return cache.counters.misses;
    }
};

// The usual fast form: the map's keys are views of the list's strings, and a hit splices.
struct Standard {
    struct Item {
        std::string name;
        std::size_t size;
        void *value;
    };
    std::list<Item> order;
    std::unordered_map<std::string_view, std::list<Item>::iterator> index;
    std::size_t budget, used = 0;
    std::uint64_t missed = 0;

    explicit Standard(std::size_t bytes) : budget(bytes) {
        index.reserve(bytes / item_size);
    }
    void *request(const std::string &name, std::size_t size) {
        if (const auto found = index.find(name); found != index.end()) {
            order.splice(order.begin(), order, found->second);
            return found->second->value;
        }
        missed++;
        for (used += size; used > budget; order.pop_back()) {
            used -= order.back().size;
            index.erase(order.back().name);
        }
        order.push_front({name, size, this});
        index.emplace(order.front().name, order.begin());
        return this;
    }
    std::uint64_t misses() const {
        return missed;
    }
};

template <std::size_t Names> const std::vector<std::string> &requests() {
    static const std::vector<std::string> all = zipf_requests(Names, 2'000'000);
    return all;
}

template <class Cache, std::size_t Names> void serve(benchmark::State &state) {
    const std::vector<std::string> &names = requests<Names>();
    const std::size_t warm_up = names.size() * 3 / 4;
    Cache cache(Names / 4 * item_size);
    const auto serve_range = [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; i++) {
            benchmark::DoNotOptimize(cache.request(names[i], item_size));
        }
    };
    serve_range(0, warm_up);
    const std::uint64_t before = cache.misses();
    for ([[maybe_unused]] auto pass : state) {
        serve_range(warm_up, names.size());
    }
    state.SetItemsProcessed(static_cast<std::int64_t>(names.size() - warm_up));
    state.SetLabel(std::to_string(cache.misses() - before) + " misses");
}

template <class Cache> void enter(const char *name) {
    add("lru_1k", name, 1, serve<Cache, 1'000>);
    add("lru_1m", name, 1, serve<Cache, 1'000'000>);
}

[[maybe_unused]] const bool registered = [] {
    enter<Ours>("hd_lru");
    enter<Standard>("std_list_map");
    return true;
}();

} // namespace
