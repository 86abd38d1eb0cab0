#include "core/planning/tour/territory.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "core/planning/search/surroundings.hpp"
#include "core/road/bisection.hpp"

namespace roadsense::planning {
namespace {

// A road that returns a reading less often than this is driven only on the way to others.
constexpr double kLeastChance = 0.3;
constexpr double kUsualLimitKmh = 50;

}  // namespace

std::vector<SegmentIndex> territory_of(const AgentView& agent) {
  std::vector<AgentView::Teammate> team(agent.team().begin(), agent.team().end());
  if (team.empty()) team.push_back({agent.id(), agent.segment()});
  std::vector<SegmentIndex> roads =
      surroundings(agent, team.front().start, std::numeric_limits<std::size_t>::max()).nodes();
  std::erase_if(roads, [&](SegmentIndex s) {
    return agent.weight(s) == 0 || agent.reading_chance(s) < kLeastChance;
  });
  // By the map alone: what agents have learned of the usual speeds differs between them.
  const Network& network = agent.network();
  const bool drives = agent.usual_travel_time_s(agent.segment()) != agent.step_s();
  const auto load = [&](SegmentIndex s) {
    const Segment& road = network.segment(s);
    const double effort =
        drives ? road.length_m / road.speed_limit_kmh.value_or(kUsualLimitKmh) : 1;
    // Visits are best spread by the root of the weight.
    return effort * std::sqrt(agent.weight(s));
  };

  const Coordinates midpoints = midpoints_of(network);
  // Halves the roads and the team together, and keeps the agent's own half.
  while (team.size() > 1 && roads.size() > 1) {
    const std::size_t axis = sort_along_widest(roads, midpoints);
    std::ranges::stable_sort(team, {},
                             [&](const auto& mate) { return midpoints.of(mate.start, axis); });
    const auto half = team.begin() + std::ssize(team) / 2;
    double due = 0;
    for (const SegmentIndex s : roads) due += load(s);
    due *= static_cast<double>(half - team.begin()) / static_cast<double>(team.size());
    auto cut = roads.begin();
    do {
      due -= load(*cut++);
    } while (cut + 1 < roads.end() && due > load(*cut) / 2);

    if (std::ranges::find(team, agent.id(), &AgentView::Teammate::id) < half) {
      team.erase(half, team.end());
      roads.erase(cut, roads.end());
    } else {
      team.erase(team.begin(), half);
      roads.erase(roads.begin(), cut);
    }
  }
  return roads;
}

}  // namespace roadsense::planning
