// What it costs to drive the engine from Python. The other side is from_python.py.
#include <algorithm>
#include <limits>
#include <roadsense/simulation.hpp>
#include <sstream>
#include <stdexcept>
#include <string>

#include "tests/bench/targets.hpp"
#include "tests/support/paths.hpp"
#include "tests/support/program.hpp"

namespace roadsense::bench {
namespace {

constexpr int kRounds = 5;

/// The processor seconds, or the ratio, that the script gives for one of its measures.
double in_python(const std::string& measure, const std::string& scenario) {
  const test::Outcome outcome = test::run_program(
      {"env", "OPENBLAS_NUM_THREADS=1", "PYTHONPATH=" + (test::build_dir() / "python").string(),
       PYTHON, test::source_dir() / "tests/bench/from_python.py", measure, scenario});
  double seconds = 0;
  if (!(std::istringstream(outcome.out) >> seconds)) {
    throw std::runtime_error("from_python.py failed: " + outcome.err);
  }
  return seconds;
}

void from_python() {
  // The quickest policy that moves, which leaves the least to hide behind.
  Simulation simulation("city", {{"policy", "random"}});
  double native_s = std::numeric_limits<double>::infinity();
  double stepping_s = native_s;
  double episode_s = native_s;
  // In turns, so that a busy spell of the machine strikes all sides.
  for (int round = 0; round < kRounds; ++round) {
    simulation.reset(1);
    native_s = std::min(native_s, cpu_seconds([&] {
                          while (simulation.step()) {
                          }
                        }));
    stepping_s = std::min(stepping_s, in_python("stepping", "city"));
    episode_s = std::min(episode_s, in_python("episode", "city"));
  }
  const auto summary = simulation.summary();
  report("Python: time of stepping over C++'s", stepping_s / native_s, Bound::at_most, 1.1);
  report("Python: agent-steps a second in the environment",
         summary.at("agents") * (summary.at("steps") - 1) / episode_s, Bound::at_least, 10'000);
  report("Python: time of an episode over a random run's", episode_s / native_s, Bound::at_most, 2);
  if (const auto scenario = test::real_data("los-angeles/scenario.yaml")) {
    report("Python: time of a reset over a set-up with history",
           in_python("reset", *scenario) / in_python("set-up", *scenario), Bound::at_most, 0.01);
  }
}

void vector_env() {
  const double to_40_gflops = 40 / multiply_rate();
  report("vector_env: agent-steps a second at 40 GFLOP/s",
         to_40_gflops / in_python("vector", "city"), Bound::at_least, 20'000);
  report("vector_env: the same on a pool of days", to_40_gflops / in_python("pooled", "city"),
         Bound::at_least, 20'000);
  report("vector_env: two threads over one", in_python("two-threads", "city"), Bound::at_least,
         1.7);
}

const bool registered = add_case("from_python", from_python) && add_case("vector_env", vector_env);

}  // namespace
}  // namespace roadsense::bench
