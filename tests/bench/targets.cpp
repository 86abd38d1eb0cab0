#include "tests/bench/targets.hpp"

#include <fmt/format.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <chrono>
#include <ctime>
#include <limits>
#include <vector>

namespace roadsense::bench {
namespace {

std::vector<std::string> rows;

}  // namespace

void report(const std::string& what, double value, Bound bound, double target) {
  std::string row = fmt::format("{:<72} {:>9.4g}", what, value);
  if (bound != Bound::none) {
    const bool met = bound == Bound::at_least ? value >= target : value <= target;
    row += fmt::format("  {} {:<6.4g} {}", bound == Bound::at_least ? ">=" : "<=", target,
                       met ? "met" : "MISSED");
  }
  rows.push_back(std::move(row));
}

double cpu_seconds(const std::function<void()>& work) {
  const std::clock_t start = std::clock();
  work();
  return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
}

double least_cpu_seconds(int repeats, const std::function<void()>& work) {
  double least = std::numeric_limits<double>::infinity();
  for (int i = 0; i < repeats; ++i) least = std::min(least, cpu_seconds(work));
  return least;
}

double wall_seconds(const std::function<void()>& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

void with_threads(std::size_t threads, const std::function<void()>& work) {
  tbb::task_arena(static_cast<int>(threads)).execute(work);
}

bool add_case(const char* name, void (*run)()) {
  benchmark::RegisterBenchmark(name,
                               [run](benchmark::State& state) {
                                 while (state.KeepRunning()) with_threads(1, run);
                               })
      ->Iterations(1)
      ->Unit(benchmark::kSecond);
  return true;
}

}  // namespace roadsense::bench

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  benchmark::RunSpecifiedBenchmarks();
  fmt::print("\nMatrix multiply on one thread: {:.1f} GFLOP/s\n\n",
             roadsense::bench::multiply_rate());
  for (const std::string& row : roadsense::bench::rows) fmt::print("{}\n", row);
}
