#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <utility>

#include "core/planning/policies/built_in.hpp"
#include "core/planning/search/round_trip.hpp"
#include "core/planning/search/surroundings.hpp"
#include "core/planning/tuning.hpp"
#include "core/road/bisection.hpp"

namespace roadsense::planning {
namespace {

/// The agent's share of the roads that are worth a visit. Every member of its team works out the
/// same division, into compact parts of equal driving time, each near to where its agent started.
std::vector<SegmentIndex> territory_of(const AgentView& agent) {
  std::vector<AgentView::Teammate> team(agent.team().begin(), agent.team().end());
  if (team.empty()) team.push_back({agent.id(), agent.segment()});
  std::vector<SegmentIndex> roads =
      surroundings(agent, team.front().start, std::numeric_limits<std::size_t>::max()).nodes();
  std::erase_if(roads, [&](SegmentIndex s) {
    return agent.weight(s) == 0 || agent.reading_chance(s) < kPlanner.tour.least_chance;
  });
  // By the map alone: what agents have learned of the usual speeds differs between them.
  const Network& network = agent.network();
  const bool drives = agent.usual_travel_time_s(agent.segment()) != agent.step_s();
  const auto load = [&](SegmentIndex s) {
    const Segment& road = network.segment(s);
    const double effort =
        drives ? road.length_m / road.speed_limit_kmh.value_or(kPlanner.tour.usual_limit_kmh) : 1;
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

/// Without those that the agent reads from another.
std::vector<SegmentIndex> stops_to_read(const AgentView& agent,
                                        std::span<const SegmentIndex> roads) {
  SegmentNumbers read;
  std::vector<SegmentIndex> stops;
  for (const SegmentIndex s : roads) {
    if (!read.add(s).second) continue;
    stops.push_back(s);
    for (const SegmentIndex seen : agent.footprint(s)) read.add(seen);
  }
  return stops;
}

std::vector<SegmentIndex> route_of(const AgentView& agent) {
  std::vector<SegmentIndex> roads = territory_of(agent);
  std::vector<SegmentIndex> route = round_trip(agent, agent.segment(), stops_to_read(agent, roads));
  if (route.empty()) return route;
  double mean = 0;
  for (const SegmentIndex s : roads) mean += agent.weight(s) / static_cast<double>(roads.size());
  std::erase_if(roads,
                [&](SegmentIndex s) { return agent.weight(s) < kPlanner.tour.heavy * mean; });
  const auto lap = round_trip(agent, route.back(), stops_to_read(agent, roads));
  route.insert(route.end(), lap.begin(), lap.end());
  return route;
}

/// As a survey firm would: the roads are shared out, and each car drives a closed route over its
/// share again and again. After a detour or a recharge it goes on where it left off.
class Tour final : public Policy {
 public:
  void propose(const AgentView& agent, Outbox& /*outbox*/) override { route(agent); }

  Walk plan(const AgentView& agent, const Inbox& /*inbox*/, Random& /*random*/) override {
    const std::vector<SegmentIndex>& stops = route(agent);
    if (!stops.empty() && agent.segment() == stops[next_]) {
      next_ = (next_ + 1) % stops.size();
    } else if (const auto way = agent.remaining_walk(); !way.empty()) {
      return {way.begin(), way.end()};
    }
    for (std::size_t tries = 0; tries < stops.size(); ++tries) {
      Walk way = quickest_walk(agent, agent.segment(),
                               [&](SegmentIndex s, double) { return s == stops[next_]; });
      if (!way.empty() && !is_out_of_range(agent, way)) return way;
      next_ = (next_ + 1) % stops.size();
    }
    const auto moves = agent.successors(agent.segment());
    return moves.empty() ? Walk{} : Walk{moves.front()};
  }

  bool reads_walks() const override { return false; }

 private:
  const std::vector<SegmentIndex>& route(const AgentView& agent) {
    if (!route_) route_ = route_of(agent);
    return *route_;
  }

  /// A stop that a whole budget does not reach would hold up the rest for ever.
  static bool is_out_of_range(const AgentView& agent, const Walk& way) {
    if (agent.segment() != agent.budget().depot) return false;
    double cost = agent.cost_home(way.back());
    for (const SegmentIndex s : way) cost += agent.cost(s);
    return cost > agent.budget().whole;
  }

  std::optional<std::vector<SegmentIndex>> route_;
  std::size_t next_ = 0;
};

}  // namespace

void add_tour(Registry& registry) { registry.add<Tour>("tour"); }

}  // namespace roadsense::planning
