// Whole runs: their time and memory as they grow longer and larger.
#include "tests/bench/scenes.hpp"
#include "tests/bench/targets.hpp"
#include "tests/support/paths.hpp"
#include "tests/support/program.hpp"

namespace roadsense::bench {
namespace {

void long_run() {
  const Measured run = measure("city", {{"time", "{duration: 150000s, step: 30s}"}});
  report("5,000 steps: time of the last tenth over the second", run.step_s[9] / run.step_s[1],
         Bound::at_most, 1.3);
  report("5,000 steps: peak memory at the end over the second tenth's",
         run.peak_gb[9] / run.peak_gb[1], Bound::at_most, 1.05);
}

/// Long enough that the last tenth finds every window full.
Measured large_city(int segments, int agents, const std::string& policy = "greedy-variance") {
  return measure("city", {{"network.generate.segments", std::to_string(segments)},
                          {"fleet.agents", std::to_string(agents)},
                          {"model.support", "256"},
                          {"policy", policy},
                          {"time", "{duration: 70min, step: 30s}"}});
}

void report_growth(const std::string& what, const Measured& from, const Measured& to) {
  report(what + ": time a step", to.step_s[9] / from.step_s[9], Bound::at_most, 12);
  report(what + ": memory", to.peak_gb[9] / from.peak_gb[9], Bound::at_most, 12);
}

void city_scale() {
  const Measured small = large_city(10'000, 100);
  const Measured wide = large_city(100'000, 100);
  const Measured largest = large_city(100'000, 1000);
  report_growth("10,000 to 100,000 segments, 100 agents", small, wide);
  report_growth("100 to 1,000 agents, 100,000 segments", wide, largest);
  const std::string what = "100,000 segments, 1,000 agents: ";
  report(what + "peak memory, GB", largest.peak_gb[9], Bound::at_most, 4);
  report(what + "a step, in GFLOP of multiplying", largest.step_s[9] * multiply_rate(),
         Bound::at_most, 400);
  report(what + "rmse over the prior's", largest.rmse / largest.prior_rmse, Bound::at_most, 1);
  report(what + "rmse over random's", largest.rmse / large_city(100'000, 1000, "random").rmse,
         Bound::at_most, 1);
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
  const Measured run = measure("city", {{"network.file", *file}, {"time.duration", "5min"}});
  report("Campo Grande: set-up, in GFLOP of multiplying", run.setup_s * multiply_rate(),
         Bound::at_most, 250);
}

void two_threads() {
  report("2 threads over 1: compare",
         two_thread_gain(
             {"compare", "city", "--vary", "policy=greedy-variance,patrol", "--seeds", "8"}),
         Bound::at_least, 1.6);
  const auto file = test::real_data("networks/osm/campo-grande.osm.gz");
  if (!file) return;
  report("2 threads over 1: a run on Campo Grande with 100 agents",
         two_thread_gain({"run", "city", "--set", "network.file=" + file->string(), "--set",
                          "fleet.agents=100"}),
         Bound::at_least, 1.6);
}

void blocks_by_place() {
  const auto file = test::real_data("los-angeles/scenario.yaml");
  if (!file) return;
  const auto rmse = [&](const char* fusion) {
    return measure(*file, {{"fleet.agents", "100"}, {"policy", "random"}, {"fusion", fusion}}).rmse;
  };
  const double full = rmse("full");
  const std::string what = "Los Angeles, 100 agents on random walks: ";
  report(what + "regional's rmse over full's", rmse("regional") / full, Bound::at_most, 1.03);
  report(what + "d2fas-plus's rmse over full's", rmse("d2fas-plus") / full);
}

const bool registered = add_case("long_run", long_run) && add_case("city_scale", city_scale) &&
                        add_case("campo_grande_setup", campo_grande_setup) &&
                        add_case("two_threads", two_threads) &&
                        add_case("blocks_by_place", blocks_by_place);

}  // namespace
}  // namespace roadsense::bench
