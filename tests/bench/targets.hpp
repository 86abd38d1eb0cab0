#pragma once

#include <benchmark/benchmark.h>

#include <functional>
#include <string>

// Each case measures both sides of a ratio in one run and reports it beside its target.
namespace roadsense::bench {

enum class Bound { at_least, at_most, none };

/// Adds a row to the table that is printed after all cases.
void report(const std::string& what, double value, Bound bound = Bound::none, double target = 0);

/// Processor time of all threads, which other programs on the machine hardly disturb.
double cpu_seconds(const std::function<void()>& work);
double least_cpu_seconds(int repeats, const std::function<void()>& work);
double wall_seconds(const std::function<void()>& work);

/// GFLOP a second of a large matrix product on one thread, built as the core library is.
double multiply_rate();

/// Runs `work` on that many threads. Cases start with one.
void with_threads(std::size_t threads, const std::function<void()>& work);

/// Registers a case that runs once: `const bool registered = add_case("name", function);`.
bool add_case(const char* name, void (*run)());

}  // namespace roadsense::bench
