// Whatever legal scenario a user writes, its answers are sound.
#include <doctest/doctest.h>
#include <fmt/format.h>

#include <cmath>
#include <roadsense/random.hpp>

#include "sim/engine/observer.hpp"
#include "sim/scenario/load.hpp"
#include "tests/support/paths.hpp"

namespace roadsense::test {
namespace {

struct Feature {
  std::string key;
  std::vector<std::string> values;
  /// Why it may make a map worse than no map; empty if it may not.
  std::string excuse = {};
};

/// On a generated city, or on a recorded town.
std::vector<Feature> features(bool recorded, const Registry& registry) {
  const std::string a = recorded ? "'20:4:5'" : "s3";
  const std::string b = recorded ? "'50:2:5'" : "s11";
  std::vector<Feature> all{
      {"time.step", {"15s", "2min"}},
      {"time.warmup", {"2min"}},
      {"traffic.freeze", {"true"}},
      {"fleet.0.agents", {"1", "7"}},
      {"fleet.0.motion", {"hop"}},
      {"fleet.0.noise", {"0", "10"}},
      {"fleet.0.footprint", {"opposite", "150m"}},
      {"fleet.0.budget", {"2km", "5min"}},
      {"fleet.0.radio", {"100m"}},
      {"fleet.1", {"{agents: 2, policy: stationary}", "{agents: 1, policy: patrol, motion: hop}"}},
      {"fleet.0.bias", {"15"}, "a faulty sensor"},
      {"fleet.0.outliers", {"0.3"}, "a faulty sensor"},
      {"model.kernel", {"euclidean", "relational", "graph-matern", "linked"}},
      {"model.learn", {"false"}},
      {"model.tails", {"normal"}},
      {"model.exact", {"true"}},
      {"model.memory", {"forever", "5min"}, "a wrong model"},
      {"model.support", {"5"}},
      {"model.districts", {"{segments: 8, entries: 16}"}},
      {"radio.range", {"0m", "300m"}},
      {"radio.loss", {"0.3", "1"}},
      {"radio.corruption", {"0.2"}},
      {"radio.delay", {"1min"}},
      {"radio.every", {"3min"}},
      {"radio.budget", {"60B", "2kB"}},
      {"radio.hops", {"3"}},
      {"radio.gossip", {"false"}},
      {"radio.precision", {"single"}},
      {"stations", {"[" + a + "]"}},
      {"task.weights", {"{segments: [" + a + "]}"}},
      {"score", {"{ahead: 3min}", fmt::format("{{routes: [[{}, {}]]}}", a, b)}},
      {"events",
       {fmt::format("[{{at: 2min, close: {0}}}, {{at: 6min, reopen: {0}}}]", b),
        "[{at: 2min, join: {}}, {at: 4min, fail: 0}]", "[{at: 1min, blackout: 4min}]",
        "[{at: 3min, policy: tour}, {at: 5min, radio: {loss: 0.5}}]",
        fmt::format("[{{at: 2min, incident: {}}}]", a)}},
      {"fusion", {}},
      {"policy", {}}};
  for (const auto& entry : registry.fusion_entries())
    all[all.size() - 2].values.push_back(entry.name);
  for (const auto& entry : registry.entries()) all.back().values.push_back(entry.name);
  if (recorded) all.push_back({"model.history", {"true"}});
  return all;
}

struct Played {
  std::string saved;
  std::map<std::string, double> summary;
  /// Every step's map and readings.
  std::vector<double> numbers;
};

Played play(const Scenario& scenario, const Registry& registry) {
  Simulation simulation(SetupCache().prepare(scenario, [](const std::string&) {}), registry);
  Played played{scenario_yaml(simulation.setup().scenario, "/none", registry)};
  while (simulation.step()) {
    const Snapshot& step = simulation.snapshot();
    played.numbers.insert(played.numbers.end(), step.field.mean.begin(), step.field.mean.end());
    played.numbers.insert(played.numbers.end(), step.field.sd.begin(), step.field.sd.end());
    for (const Observation& seen : step.observations) played.numbers.push_back(seen.speed_kmh);
  }
  played.summary = simulation.summary();
  return played;
}

}  // namespace

TEST_CASE("random scenarios give finite maps, repeat from their saved form, and do no harm") {
  constexpr std::uint64_t kScenarios = 300;
  const Registry registry;
  const std::string town = R"(
network: town.osm
traffic: {file: speeds.csv, missing: 0}
time: {start: 2024-03-06 07:20, duration: 12min}
fleet: [{agents: 3}])";
  const std::string city = R"(
network: {generate: {kind: city, segments: 50}}
time: {start: "07:40", duration: 12min}
fleet: [{agents: 3}])";
  for (std::uint64_t seed = 1; seed <= kScenarios; ++seed) {
    Random random(seed, "scenario");
    const bool recorded = seed % 3 == 0;
    std::vector<Override> changes{{"seed", std::to_string(seed)}};
    bool is_excused = false;
    for (const Feature& feature : features(recorded, registry)) {
      const double chance = feature.values.size() > 6 ? 0.6 : feature.excuse.empty() ? 0.2 : 0.05;
      if (random.uniform() >= chance) continue;
      changes.push_back({feature.key, feature.values[random.below(feature.values.size())]});
      is_excused = is_excused || !feature.excuse.empty();
    }
    std::string call = recorded ? "town" : "city";
    for (const Override& change : changes) call += " --set " + change.key + '=' + change.value;
    CAPTURE(call);

    const auto file = source_dir() / "tests/fixtures/release-1/random.yaml";
    const Played first =
        play(parse_scenario(recorded ? town : city, file, changes, registry), registry);
    CHECK(std::ranges::all_of(first.numbers, [](double x) { return std::isfinite(x); }));
    for (const char* name : {"agent_rmse", "rmse", "prior_rmse", "nlpd", "coverage95", "crps"}) {
      CHECK_MESSAGE(std::isfinite(first.summary.at(name)), name);
    }
    if (!is_excused)
      CHECK(first.summary.at("agent_rmse") < 1.5 * first.summary.at("prior_rmse") + 1);

    const Played again = play(parse_scenario(first.saved, file, {}, registry), registry);
    CHECK(again.saved == first.saved);
    CHECK((again.numbers == first.numbers));
  }
}

}  // namespace roadsense::test
