#pragma once

#include <benchmark/benchmark.h>

#include <cstddef>
#include <cstdint>
#include <random>
#include <string>
#include <vector>

// Registers WORK/CONTENDER. Each repetition calls `run` once, for `iterations` passes.
void add(const std::string &work, const std::string &contender, int iterations,
         void (*run)(benchmark::State &));

// The generator of every input. $HEAPDUEL_BENCHMARK_SEED picks other inputs.
std::mt19937_64 seeded_random();

// `count` distinct names of 5 to 30 bytes.
std::vector<std::string> distinct_names(std::size_t count);

// `count` requests among `names` names, with Zipf's law of exponent 1.
std::vector<std::string> zipf_requests(std::size_t names, std::size_t count);

// Linking mimalloc would take over malloc for every other contender, so it is opened privately.
struct Mimalloc {
    void *(*malloc_small)(std::size_t);
    void (*free)(void *);
    void *(*heap_new)();
    void *(*heap_malloc_small)(void *, std::size_t);
    void (*heap_destroy)(void *);
};

// Null if it is not installed.
const Mimalloc *mimalloc();
