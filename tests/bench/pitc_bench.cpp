#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <roadsense/regression.hpp>
#include <sstream>
#include <stdexcept>

#include "tests/bench/targets.hpp"
#include "tests/support/paths.hpp"
#include "tests/support/program.hpp"

namespace roadsense::bench {
namespace {

constexpr std::size_t kRows = 8000;
constexpr std::size_t kBlocks = 20;
constexpr std::size_t kSupport = 256;
constexpr std::size_t kQueries = 2000;
constexpr int kRounds = 3;
constexpr int kRepeats = 5;

/// As in pitc_numpy.py.
Points points(std::size_t first, std::size_t count) {
  Points made{4, {}};
  for (std::size_t i = first; i < first + count; ++i) {
    for (const double prime : {2, 3, 5, 7}) {
      made.values.push_back(4 * std::fmod(i * std::sqrt(prime), 1));
    }
  }
  return made;
}

/// The factorisations, triangular solves and Gram matrices alone, with no kernel values.
double gigaflop() {
  const double m = kSupport;
  const double b = 1.0 * kRows / kBlocks;
  const double block = 2 * b * m * m + 2 * b * b * m + b * b * b / 3;
  return 1e-9 * (kBlocks * block + 2 * kQueries * m * m + 2 * m * m * m / 3);
}

struct Timed {
  double seconds = 0;
  /// Of all means and standard deviations.
  double sum = 0;
};

Timed ours() {
  TrainingData data{points(0, kRows), std::vector<double>(kRows)};
  for (std::size_t i = 0; i < data.inputs.values.size(); ++i) {
    data.targets[i / data.inputs.dimensions] += std::sin(data.inputs.values[i]);
  }
  const Points queries = points(kRows + kSupport, kQueries);
  const RegressionOptions options{RegressionMethod::pitc, kBlocks, points(kRows, kSupport)};
  RegressionResult result;
  const double seconds = least_cpu_seconds(kRepeats, [&] {
    result = regress(data, queries, {1, {1}, 0.1}, options);
  });
  return {seconds, std::reduce(result.mean.begin(), result.mean.end()) +
                       std::reduce(result.sd.begin(), result.sd.end())};
}

/// `setting` is one for OpenBLAS. It is Debian's Python, whose NumPy `dev` installs, and it is told
/// to keep freed memory, which spares it page faults.
Timed numpy(const std::string& setting) {
  const test::Outcome outcome = test::run_program(
      {"env", "OPENBLAS_NUM_THREADS=1", "MALLOC_TRIM_THRESHOLD_=1000000000",
       "MALLOC_MMAP_THRESHOLD_=30000000", setting, "/usr/bin/python3",
       test::source_dir() / "tests/bench/pitc_numpy.py", std::to_string(kRepeats)});
  Timed timed;
  if (!(std::istringstream(outcome.out) >> timed.seconds >> timed.sum)) {
    throw std::runtime_error("pitc_numpy.py failed: " + outcome.err);
  }
  return timed;
}

/// OpenBLAS does not know every processor that has AVX-512, so it is also told to use it.
Timed fastest_numpy() {
  Timed fastest = numpy("OPENBLAS_VERBOSE=0");
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx512vl")) {
    fastest.seconds = std::min(fastest.seconds, numpy("OPENBLAS_CORETYPE=SkylakeX").seconds);
  }
#endif
  return fastest;
}

void batch_pitc() {
  // In turns, so that a busy spell of the machine strikes both sides.
  Timed own = ours();
  Timed rival = fastest_numpy();
  for (int round = 1; round < kRounds; ++round) {
    own.seconds = std::min(own.seconds, ours().seconds);
    rival.seconds = std::min(rival.seconds, fastest_numpy().seconds);
  }
  if (!(std::abs(own.sum - rival.sum) < 1e-8 * std::abs(rival.sum))) {
    throw std::runtime_error(fmt::format("PITC sums to {}, and in NumPy {}", own.sum, rival.sum));
  }
  report("Batch PITC (ms)", 1000 * own.seconds);
  report("Batch PITC in NumPy and SciPy (ms)", 1000 * rival.seconds);
  report("Batch PITC: times as fast as NumPy", rival.seconds / own.seconds, Bound::at_least, 1.7);
  report("Batch PITC: share of the matrix-multiply rate",
         gigaflop() / own.seconds / multiply_rate(), Bound::at_least, 0.6);
}

const bool registered = add_case("batch_pitc", batch_pitc);

}  // namespace
}  // namespace roadsense::bench
