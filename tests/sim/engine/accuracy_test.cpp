#include <doctest/doctest.h>

#include <cmath>

#include "sim/scenario/load.hpp"
#include "tests/sim/engine/runs.hpp"
#include "tests/support/paths.hpp"

namespace roadsense::test {
namespace {

/// Of a car's own map, as means over seeds.
struct Accuracy {
  double rmse = 0;
  double coverage95 = 0;
  double coverage50 = 0;
};

Accuracy accuracy_of(const std::string& scenario, int seeds, std::vector<Override> changes) {
  const Registry registry;
  SetupCache setups;
  Accuracy mean;
  changes.push_back({"seed", ""});
  for (int seed = 1; seed <= seeds; ++seed) {
    changes.back() = {"seed", std::to_string(seed)};
    Run run{setups.prepare(load_scenario(scenario, changes, registry), [](const std::string&) {})};
    Simulation simulation(run.setup, registry);
    while (simulation.step()) continue;
    run.summary = simulation.outcome();
    mean.rmse += run["agent_rmse"] / seeds;
    mean.coverage95 += run["agent_coverage95"] / seeds;
    mean.coverage50 += run["coverage50"] / seeds;
  }
  return mean;
}

/// Over ten seeds, whatever fusion the scenario names.
Accuracy with_defaults(const std::string& scenario, std::vector<Override> changes = {}) {
  changes.push_back({"fusion", ""});
  return accuracy_of(scenario, 10, changes);
}

/// The gate lies just under 2% above the error in docs/results.md.
void check_map(const Accuracy& found, double measured_rmse) {
  CHECK(found.rmse <= 1.019 * measured_rmse);
  CHECK(found.coverage95 >= 0.93);
  CHECK(found.coverage95 <= 0.97);
  CHECK(found.coverage50 >= 0.45);
  CHECK(found.coverage50 <= 0.58);
}

}  // namespace

TEST_CASE("Los Angeles is mapped as the manual says, with and without history") {
  const auto scenario = real_data("los-angeles/scenario.yaml");
  if (!scenario) return;
  check_map(with_defaults(*scenario), 7.96);
  check_map(with_defaults(*scenario, {{"model.history", "false"}}), 11.35);
}

TEST_CASE("Aarhus is mapped as the manual says") {
  if (const auto scenario = real_data("aarhus/scenario.yaml"))
    check_map(with_defaults(*scenario), 7.78);
}

TEST_CASE("Bologna is mapped as the manual says, and one low sensor in eight costs under 5%") {
  const auto scenario = real_data("bologna/scenario.yaml");
  if (!scenario) return;
  const Accuracy sound = with_defaults(*scenario);
  check_map(sound, 9.08);
  const Override faulty{"fleet", "[{agents: 7}, {agents: 1, bias: -20km/h}]"};
  CHECK(with_defaults(*scenario, {faulty}).rmse < 1.05 * sound.rmse);
}

TEST_CASE("on Los Angeles with no radio and every default, d2fas-plus equals local") {
  const auto scenario = real_data("los-angeles/scenario.yaml");
  if (!scenario) return;
  const double deaf = accuracy_of(*scenario, 1, {{"radio.loss", "1"}}).rmse;
  const double alone = accuracy_of(*scenario, 1, {{"radio.loss", "1"}, {"fusion", "local"}}).rmse;
  CHECK(std::abs(deaf - alone) < 1e-9);
}

TEST_CASE("in three hours the default policy reads the side streets too") {
  const Registry registry;
  const Scenario town = load_scenario(
      "city", {{"network.generate", "{kind: city, segments: 600, seed: 7}"}}, registry);
  Simulation simulation(SetupCache().prepare(town, [](const std::string&) {}), registry);
  while (simulation.step()) continue;
  // By the variance alone, 180 stay unread.
  CHECK(simulation.summary().at("unmeasured_segments") < 100);
}

TEST_CASE("the built-in city's field is mapped as the manual says") {
  const Accuracy found =
      with_defaults("city", {{"traffic.model", "field"}, {"model.usual", "plain"}});
  CHECK(found.rmse <= 1.019 * 4.12);
  CHECK(found.coverage95 >= 0.92);
  CHECK(found.coverage95 <= 0.98);
}

}  // namespace roadsense::test
