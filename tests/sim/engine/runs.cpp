#include "tests/sim/engine/runs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "sim/scenario/load.hpp"
#include "tests/support/paths.hpp"

namespace roadsense::test {
namespace {

constexpr const char* kTown = R"(
network: {generate: {kind: city, segments: 120}}
time: {duration: 30min, step: 1min}
fleet: {agents: 4, noise: 3km/h}
model: {kernel: euclidean, support: 12, mean: 40, signal_sd: 6, local_sd: 6, flicker_sd: 0,
        noise_sd: 3, length_scale: 300m, memory: 30min}
)";

}  // namespace

double Run::operator[](const std::string& figure) const {
  for (const Figure& candidate : summary.figures) {
    if (candidate.name == figure) return candidate.value;
  }
  throw std::out_of_range(figure);
}

std::vector<SegmentIndex> Run::track(AgentId agent) const {
  std::vector<SegmentIndex> segments;
  segments.reserve(steps.size());
  for (const Snapshot& step : steps) segments.push_back(step.agents.at(agent).path.front());
  return segments;
}

Run run_town(const Changes& changes, const Registry& registry) {
  std::vector<Override> overrides;
  for (const auto& change : changes) overrides.push_back({change.first, change.second});
  Scenario scenario = parse_scenario(kTown, "town.yaml", overrides, registry);
  const auto says_drive = [](const auto& change) {
    return change.second.find("drive") != std::string::npos;
  };
  for (FleetGroup& group : scenario.fleet) {
    if (std::ranges::none_of(changes, says_drive)) group.motion = Motion::hop;
  }
  if (!scenario.traffic.recorded && !scenario.traffic.model)
    scenario.traffic.model = TrafficModel::field;
  // The formula has no junctions.
  if (scenario.traffic.model == TrafficModel::field) scenario.model.plain_usual_speeds = true;
  Run run{SetupCache().prepare(scenario, [](const std::string& /*warning*/) {})};
  Simulation simulation(run.setup, registry);
  while (simulation.step()) run.steps.push_back(simulation.snapshot());
  run.summary = simulation.outcome();
  return run;
}

Run run_roads(const Links& links, Changes changes, const Registry& registry,
              const std::vector<int>& silent) {
  std::string link_table = "from,to\n";
  int count = 0;
  for (const auto& link : links) {
    link_table += fmt::format("{},{}\n", link.first, link.second);
    count = std::max({count, link.first + 1, link.second + 1});
  }
  std::string segments = "id,x,y,length,speed_limit\n";
  std::string speeds = "time,segment,speed\n";
  for (int s = 0; s < count; ++s) {
    segments += fmt::format("{},{},0,200,50\n", s, 200 * s);
    if (std::find(silent.begin(), silent.end(), s) != silent.end()) continue;
    speeds += fmt::format("0,{0},50\n36000,{0},50\n", s);
  }
  const Scratch folder;
  changes.insert(changes.begin(),
                 {{"network", fmt::format("{{segments: '{}', links: '{}'}}",
                                          folder.write("segments.csv", segments).string(),
                                          folder.write("links.csv", link_table).string())},
                  {"traffic", folder.write("speeds.csv", speeds).string()}});
  return run_town(changes, registry);
}

Links two_way_road(int count) {
  Links links;
  for (int s = 1; s < count; ++s) links.insert(links.end(), {{s - 1, s}, {s, s - 1}});
  return links;
}

}  // namespace roadsense::test
