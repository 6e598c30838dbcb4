#include "suite.hpp"

#include <algorithm>
#include <cstdlib>
#include <dlfcn.h>
#include <unordered_set>

void add([[maybe_unused]] const std::string &work, [[maybe_unused]] const std::string &contender,
         [[maybe_unused]] int iterations, [[maybe_unused]] void (*run)(benchmark::State &)) {
#ifndef __clang_analyzer__ // it cannot see that Google Benchmark keeps what it registers
    benchmark::RegisterBenchmark((work + "/" + contender).c_str(), run)
        ->Iterations(iterations)
        ->UseRealTime();
#endif
}

std::mt19937_64 seeded_random() {
    const char *seed = std::getenv("HEAPDUEL_BENCHMARK_SEED");
    return std::mt19937_64(seed ? std::strtoull(seed, nullptr, 10) : 1);
}

std::vector<std::string> distinct_names(std::size_t count) {
    std::mt19937_64 random = seeded_random();
    std::unordered_set<std::string> seen(count);
    std::vector<std::string> names;
    while (names.size() < count) {
        std::string name(5 + random() % 26, ' ');
        std::generate(name.begin(), name.end(), [&] { return 'a' + random() % 26; });
        if (seen.insert(name).second) {
            names.push_back(name);
        }
    }
    return names;
}

std::vector<std::string> zipf_requests(std::size_t names, std::size_t count) {
    const std::vector<std::string> all = distinct_names(names);
    std::vector<double> weights(names);
    for (std::size_t rank = 0; rank < names; rank++) {
        weights[rank] = 1 / static_cast<double>(rank + 1);
    }
    std::discrete_distribution<std::size_t> rank(weights.begin(), weights.end());
    std::mt19937_64 random = seeded_random();
    std::vector<std::string> requests(count);
    std::generate(requests.begin(), requests.end(), [&] { return all[rank(random)]; });
    return requests;
}

template <class Function> static bool bind(Function &function, void *library, const char *name) {
    function = reinterpret_cast<Function>(dlsym(library, name));
    return function != nullptr;
}

const Mimalloc *mimalloc() {
    static Mimalloc api;
    static void *const library = dlopen("libmimalloc.so.2", RTLD_NOW | RTLD_LOCAL);
    static const bool found = library && bind(api.malloc_small, library, "mi_malloc_small") &&
                              bind(api.free, library, "mi_free") &&
                              bind(api.heap_new, library, "mi_heap_new") &&
                              bind(api.heap_malloc_small, library, "mi_heap_malloc_small") &&
                              bind(api.heap_destroy, library, "mi_heap_destroy");
    return found ? &api : nullptr;
}
