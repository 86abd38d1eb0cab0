// Generated cities with an agent for every 100 segments, hopping on the field. With vehicles, see
// tests/results/speed.py.
#include <sys/resource.h>

#include <fstream>
#include <nlohmann/json.hpp>

#include "tests/bench/scenes.hpp"
#include "tests/bench/targets.hpp"
#include "tests/support/paths.hpp"
#include "tests/support/program.hpp"

namespace roadsense::bench {
namespace {

/// Long enough that the last tenth finds every support set full.
constexpr const char* kSteadyTime = "{duration: 70min, step: 30s}";

Changes city_of(int segments, const char* time) {
  return {{"network.generate.segments", std::to_string(segments)},
          {"fleet.agents", std::to_string(segments / 100)},
          {"traffic.model", "field"},
          {"model.usual", "plain"},
          {"fleet.motion", "hop"},
          {"time", time}};
}

void hundred_thousand() {
  const Measured small = measure("city", city_of(10'000, kSteadyTime));
  Changes changes = city_of(100'000, kSteadyTime);
  const Measured large = measure("city", changes, Threads::mostly_two);
  changes.emplace_back("radio.range", "700m");
  const Measured gossip = measure("city", changes, Threads::mostly_two);

  const std::string what = "100,000 segments, 1,000 agents: ";
  report(what + "a step, in GFLOP", large.step_s[9] * multiply_rate(), Bound::at_most, 60);
  report(what + "peak memory, GB", large.peak_gb[9], Bound::at_most, 1.5);
  // The target is what the best of all cars' maps reached in release 1.
  report(what + "agent_rmse over the prior's",
         large.figures.at("agent_rmse") / large.figures.at("prior_rmse"), Bound::at_most, 0.56);
  report(what + "a step over a tenth the size's", large.step_s[9] / small.step_s[9], Bound::at_most,
         12);
  report(what + "2 threads over 1", large.two_thread_gain(), Bound::at_least, 1.7);
  report(what + "700 m, a step over a perfect radio's", gossip.step_s[9] / large.step_s[9],
         Bound::at_most, 4);
  report(what + "700 m, peak memory, GB", gossip.peak_gb[9], Bound::at_most, 4);
  report(what + "700 m, 2 threads over 1", gossip.two_thread_gain(), Bound::at_least, 1.7);
}

rusage use_of_children() {
  rusage use{};
  getrusage(RUSAGE_CHILDREN, &use);
  return use;
}

double processor_seconds(const rusage& use) {
  return static_cast<double>(use.ru_utime.tv_sec + use.ru_stime.tv_sec);
}

/// By the program, so that scoring and the result files count.
void million() {
  const test::Scratch scratch;
  std::vector<std::string> words{"run", "city", "--threads", "2", "--out", scratch / "out"};
  for (const auto& change : city_of(1'000'000, "{duration: 40min, step: 1min}")) {
    words.insert(words.end(), {"--set", change.first + "=" + change.second});
  }
  const rusage before = use_of_children();
  const double wall_s = wall_seconds([&] {
    const test::Outcome outcome = test::run_roadsense(words);
    if (outcome.status != 0) throw std::runtime_error(outcome.err);
  });
  const rusage after = use_of_children();
  const auto summary = nlohmann::json::parse(std::ifstream(scratch / "out/summary.json"));
  const double steps = summary.at("steps");
  const double setup_s = summary.at("seconds").at("setup");
  const double step_wall_s = (wall_s - setup_s) / steps;

  const std::string what = "1,000,000 segments, 10,000 agents: ";
  report(what + "all work over the steps, in GFLOP",
         (processor_seconds(after) - processor_seconds(before)) / steps * multiply_rate(),
         Bound::at_most, 2000);
  report(what + "a step over real time, 2 threads", step_wall_s / 60, Bound::at_most, 1);
  report(what + "peak memory, GB", static_cast<double>(after.ru_maxrss) * 1024e-9, Bound::at_most,
         8);
  report(what + "set-up, in steps", setup_s / step_wall_s, Bound::at_most, 10);
}

void million_on_two_threads() {
  const Changes changes = city_of(1'000'000, "{duration: 10min, step: 1min}");
  report("1,000,000 segments, 10,000 agents: 2 threads over 1",
         measure("city", changes, Threads::mostly_two).two_thread_gain(), Bound::at_least, 1.7);
}

const bool registered = add_case("slow/hundred_thousand", hundred_thousand) &&
                        add_case("slow/million", million) &&
                        add_case("slow/million_on_two_threads", million_on_two_threads);

}  // namespace
}  // namespace roadsense::bench
