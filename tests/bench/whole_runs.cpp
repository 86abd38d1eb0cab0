// Whole runs: their time and memory as they grow longer, and on two threads.
#include <numeric>

#include "tests/bench/scenes.hpp"
#include "tests/bench/targets.hpp"
#include "tests/support/paths.hpp"
#include "tests/support/program.hpp"

namespace roadsense::bench {
namespace {

void long_run() {
  const Measured run =
      measure("city", {{"time", "{duration: 150000s, step: 30s}"}, {"traffic.model", "field"}});
  report("5,000 steps: time of the last tenth over the second", run.step_s[9] / run.step_s[1],
         Bound::at_most, 1.3);
  report("5,000 steps: time over the first 500's",
         std::accumulate(run.step_s.begin(), run.step_s.end(), 0.0) / run.step_s[0], Bound::at_most,
         12);
  report("5,000 steps: peak memory at the end over the second tenth's",
         run.peak_gb[9] / run.peak_gb[1], Bound::at_most, 1.05);
}

/// Of a command that takes --threads and --out. Other programs on the machine spoil it.
double two_thread_gain(const std::vector<std::string>& command) {
  const auto seconds = [&](const char* threads) {
    const test::Scratch scratch;
    std::vector<std::string> words = command;
    words.insert(words.end(), {"--threads", threads, "--out", scratch / "out"});
    return wall_seconds([&] {
      const test::Outcome outcome = test::run_roadsense(words);
      if (outcome.status != 0) throw std::runtime_error(outcome.err);
    });
  };
  return seconds("1") / seconds("2");
}

void campo_grande_setup() {
  const auto file = test::real_data("networks/osm/campo-grande.osm.gz");
  if (!file) return;
  const auto gigaflop = [&](const char* traffic) {
    return multiply_rate() *
           measure("city",
                   {{"network.file", *file}, {"time.duration", "5min"}, {"traffic.model", traffic}})
               .setup_s;
  };
  report("Campo Grande: set-up, in GFLOP of multiplying", gigaflop("field"), Bound::at_most, 250);
  report("Campo Grande: the same with demand made up for vehicles", gigaflop("vehicles"));
}

void two_threads() {
  report("2 threads over 1: compare",
         two_thread_gain(
             {"compare", "city", "--vary", "policy=greedy-variance,patrol", "--seeds", "8"}),
         Bound::at_least, 1.6);
  const auto file = test::real_data("networks/osm/campo-grande.osm.gz");
  if (!file) return;
  for (const std::string traffic : {"field", "vehicles"}) {
    report("2 threads over 1: Campo Grande with 100 agents, " + traffic,
           two_thread_gain({"run", "city", "--set", "network.file=" + file->string(), "--set",
                            "fleet.agents=100", "--set", "time.duration=1h", "--set",
                            "traffic.model=" + traffic}),
           Bound::at_least, 1.7);
  }
}

const bool registered = add_case("long_run", long_run) &&
                        add_case("campo_grande_setup", campo_grande_setup) &&
                        add_case("two_threads", two_threads);

}  // namespace
}  // namespace roadsense::bench
