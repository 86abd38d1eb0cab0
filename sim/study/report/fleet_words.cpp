#include "sim/study/report/fleet_words.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <cmath>

#include "sim/render/map/marks.hpp"
#include "sim/study/report/text_table.hpp"

namespace roadsense {
namespace {

std::string noun_of(const Scenario& scenario, const FleetGroup& group) {
  return std::string(kSensorNouns.at(static_cast<std::size_t>(kind_of(scenario, group))));
}

}  // namespace

std::string group_label(const Scenario& scenario, std::size_t group) {
  return sensor_groups(scenario).at(group).label;
}

std::string fleet_text(const Scenario& scenario, std::span<const double> sizes) {
  std::vector<std::string> parts;
  for (std::size_t g = 0; g < sizes.size(); ++g) {
    if (sizes[g] == 0) continue;
    const FleetGroup& group = scenario.fleet[g];
    const std::string noun = noun_of(scenario, group);
    const bool says_more = !group.name.empty() && group.name != noun && group.name != plural(noun);
    parts.push_back(many(sizes[g], noun) + (says_more ? " (" + group.name + ')' : ""));
  }
  return parts.empty() ? "no sensor" : listed_with_and(parts);
}

std::string member_noun(const Scenario& scenario) {
  const std::string first = noun_of(scenario, scenario.fleet.front());
  const auto is_alike = [&](const FleetGroup& group) { return noun_of(scenario, group) == first; };
  return std::ranges::all_of(scenario.fleet, is_alike) ? first : "sensor";
}

std::string beyond_intervals(const TrafficOptions& traffic) {
  const char* unknown = traffic.recorded ? "days other than the recorded ones"
                        : traffic.model == TrafficModel::field
                            ? "any real traffic, as this is a formula"
                        : traffic.has_made_up_demand()
                            ? "the level of demand, which is made up from the map, nor where "
                              "its trips go, nor the traffic model's own error"
                            : "the level of demand, nor the traffic model's own error";
  return fmt::format(
      "The intervals cover the chance of one run. They do not cover {}, nor sensors or radios that "
      "are worse than the scenario says.",
      unknown);
}

FleetWords::FleetWords(const Scenario& scenario, const RunSummary& summary)
    : member(member_noun(scenario)) {
  constexpr double kUnseenKmh = 0.05;
  std::vector<double> sizes;
  std::ranges::transform(summary.groups, std::back_inserter(sizes), &GroupOutcome::agents);
  fleet = fleet_text(scenario, sizes);
  const auto value = [&](const char* name) { return figure(summary.figures, name); };
  is_one_map = value("worst_agent_rmse") - value("agent_rmse") < kUnseenKmh &&
               value("agent_rmse") - value("rmse") < kUnseenKmh;
  map = is_one_map ? "the fleet's map" : fmt::format("a {}'s own map", member);
}

std::string capitalised(std::string text) {
  if (!text.empty() && text[0] >= 'a' && text[0] <= 'z')
    text[0] = static_cast<char>(text[0] - 'a' + 'A');
  return text;
}

}  // namespace roadsense
