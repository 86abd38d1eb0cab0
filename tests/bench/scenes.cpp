#include "tests/bench/scenes.hpp"

#include <malloc.h>

#include <fstream>

#include "sim/scenario/load.hpp"
#include "tests/bench/targets.hpp"

namespace roadsense::bench {

void reset_peak_memory() {
  malloc_trim(0);
  std::ofstream("/proc/self/clear_refs") << 5;
}

double peak_memory_gb() {
  std::ifstream status("/proc/self/status");
  std::string word;
  while (status >> word && word != "VmHWM:") {
  }
  double kibibytes = 0;
  status >> kibibytes;
  return kibibytes * 1024e-9;
}

std::shared_ptr<const Setup> prepare(const std::string& scenario, const Changes& changes,
                                     const Registry& registry) {
  std::vector<Override> overrides;
  for (const auto& change : changes) overrides.push_back({change.first, change.second});
  return SetupCache().prepare(load_scenario(scenario, overrides, registry),
                              [](const std::string& /*warning*/) {});
}

Measured measure(const std::string& scenario, const Changes& changes, Threads threads) {
  reset_peak_memory();
  Measured measured;
  const Registry registry;
  std::optional<Simulation> simulation;
  measured.setup_s = cpu_seconds([&] { simulation.emplace(prepare(scenario, changes), registry); });
  const std::size_t steps = simulation->planned_steps() / measured.step_s.size();
  for (std::size_t tenth = 0; tenth < measured.step_s.size(); ++tenth) {
    const auto run = [&] {
      for (std::size_t step = 0; step < steps; ++step) simulation->step();
    };
    const bool is_alone = threads == Threads::one || tenth == 7 || tenth == 9;
    double wall_s = 0;
    const double seconds =
        cpu_seconds([&] { wall_s = wall_seconds([&] { with_threads(is_alone ? 1 : 2, run); }); });
    measured.step_s[tenth] = seconds / static_cast<double>(steps);
    measured.step_wall_s[tenth] = wall_s / static_cast<double>(steps);
    measured.peak_gb[tenth] = peak_memory_gb();
  }
  const RunSummary summary = simulation->outcome();
  for (const Figure& figure : summary.figures) measured.figures[figure.name] = figure.value;
  for (const Figure& phase : summary.seconds) {
    if (phase.name == "fusion") measured.fusion_wall_s = phase.value;
  }
  return measured;
}

}  // namespace roadsense::bench
