#include "measure/gbench.h"

#include <benchmark/benchmark.h>

#include <cstring>
#include <sstream>
#include <string>
#include <vector>

namespace {

class SilentReporter : public benchmark::BenchmarkReporter {
  public:
    bool ReportContext(const Context &) override {
        return true;
    }
    void ReportRuns(const std::vector<Run> &) override {}
};

template <typename Trial> void add(const std::string &name, size_t repetitions, Trial trial) {
    // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): the library owns it
    auto *added =
        benchmark::RegisterBenchmark(name.c_str(), [trial](benchmark::State &state) mutable {
            while (state.KeepRunning()) {
                state.SetIterationTime(trial() * 1e-9);
            }
        });
    added->UseManualTime()->Iterations(1)->Repetitions(static_cast<int>(repetitions));
}

// Flags are spelled out because BENCHMARK_* variables in the environment set their defaults.
void run_added(benchmark::BenchmarkReporter &reporter, bool interleave) {
    std::vector<std::string> flags = {"--benchmark_filter=.",
                                      "--benchmark_out=",
                                      "--benchmark_list_tests=false",
                                      "--benchmark_min_warmup_time=0",
                                      "--benchmark_report_aggregates_only=false",
                                      "--benchmark_display_aggregates_only=false",
                                      std::string("--benchmark_enable_random_interleaving=") +
                                          (interleave ? "true" : "false")};
    static char program[] = "heapduel"; // the library keeps this pointer
    std::vector<char *> arguments = {program};
    for (std::string &flag : flags) {
        arguments.push_back(flag.data());
    }
    int count = static_cast<int>(arguments.size());
    benchmark::Initialize(&count, arguments.data());
    benchmark::RunSpecifiedBenchmarks(&reporter);
    benchmark::ClearRegisteredBenchmarks();
}

} // namespace

void gbench_round(size_t count, GbenchTrial trial, void *context) {
    for (size_t index = 0; index < count; index++) {
        add(std::to_string(index), 1, [=] { return trial(context, index); });
    }
    SilentReporter silent;
    run_added(silent, true);
}

char *gbench_json(size_t count, const double *const *times, const size_t *counts) {
    if (count == 0) {
        return strdup(R"({"context": {}, "benchmarks": []})");
    }
    for (size_t index = 0; index < count; index++) {
        add(std::to_string(index), counts[index],
            [next = times[index]]() mutable { return *next++; });
    }
    std::ostringstream text;
    benchmark::JSONReporter reporter;
    reporter.SetOutputStream(&text);
    run_added(reporter, false);
    return strdup(text.str().c_str());
}
