// The estimate of a run's memory is a lower bound, so that nothing which fits is refused.
#include <doctest/doctest.h>
#include <malloc.h>

#include <string>
#include <utility>
#include <vector>

#include "sim/engine/observer.hpp"
#include "sim/scenario/load.hpp"
#include "sim/setup/feasibility.hpp"
#include "tests/support/program.hpp"

namespace roadsense::test {
namespace {

constexpr const char* kCrowdedTown = R"(
network: {generate: {kind: city, segments: 200}}
time: {duration: 4min, step: 1min}
fleet: {agents: 200}
policy: random
model: {kernel: euclidean, support: 40, mean: 40, signal_sd: 6, local_sd: 6, flicker_sd: 0,
        noise_sd: 3, length_scale: 300m, memory: 30min, window: 4}
)";

double bytes_in_use() {
  const struct mallinfo2 heap = mallinfo2();
  return static_cast<double>(heap.uordblks + heap.hblkhd);
}

}  // namespace

TEST_CASE("every fusion method takes at least the memory that it declares") {
  // AddressSanitizer has a heap of its own, which the C library does not count.
  if (kSanitized) return;
  const Registry registry;
  for (const FusionMethod& method : built_in_fusion()) {
    for (const std::string radio : {"{}", "{range: 100m}"}) {
      CAPTURE(method.name);
      CAPTURE(radio);
      const Scenario scenario = parse_scenario(
          kCrowdedTown, "town.yaml", {{"fusion", method.name}, {"radio", radio}}, registry);
      const double before = bytes_in_use();
      const auto setup = SetupCache().prepare(scenario, [](const std::string& /*warning*/) {});
      Simulation simulation(setup, registry);
      while (simulation.step()) continue;
      CHECK_LE(least_memory_bytes(setup->scenario, setup->map->network), bytes_in_use() - before);
    }
  }
}

TEST_CASE("a million segments with 10,000 agents are not refused in 8 GB") {
  std::vector<Segment> segments(1'000'000, {.shape = {Point{}}, .length_m = 100});
  for (std::size_t s = 0; s < segments.size(); ++s) segments[s].id = std::to_string(s);
  const Network network(std::move(segments), {});
  const Scenario scenario = parse_scenario(
      "{network: {generate: city}, fleet: 10000, time: {duration: 1d}}", "large.yaml", {}, {});
  CHECK_LT(least_memory_bytes(scenario, network), 8e9);
}

}  // namespace roadsense::test
