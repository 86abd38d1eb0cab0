#pragma once

#include <map>
#include <set>

#include "core/fusion/fleet_beliefs.hpp"
#include "sim/engine/exchange.hpp"
#include "sim/engine/road_signs.hpp"
#include "sim/traffic/traffic_source.hpp"

namespace roadsense {

struct PlanningTally {
  std::map<std::size_t, std::size_t> group_sizes;
  std::size_t capped_searches = 0;
};

/// The second half of one step.
class Planning {
 public:
  Planning(const CommonKnowledge& common, const FleetBeliefs& beliefs, Fleet& fleet,
           RoadSigns& signs, TrafficSource& traffic, std::span<const double> truth);

  /// Of a live agent. Different agents may be asked for at once.
  const AgentView& view_of(AgentId id);
  bool reaches_junction(AgentId id) const;
  /// Throws InputError unless each agent is live and steers, and its walk is legal.
  void check(const std::map<AgentId, Walk>& moves, const std::set<AgentId>& silent);
  /// All propose, then each in the order of the ids plans, moves and announces. An agent in `moves`
  /// follows that walk instead of its policy.
  void act(const std::map<AgentId, Walk>& moves, const std::set<AgentId>& silent,
           Exchange& exchange, PlanningTally& tally);

 private:
  static bool is_parked(const Vehicle& vehicle) { return vehicle.trip && vehicle.trip->parked(); }
  /// Where a car's next walk comes from.
  enum class Asks { never, at_first_junction, when_walk_ends };

  void ask_policy(Agent& agent);
  TrafficSource::Driver driver_of(Car& car, Asks asks);
  /// Moves the car through the step, or plans its way and adds it to those that move `together`.
  void drive(Car& car, const Walk* given, bool may_turn,
             std::vector<TrafficSource::Driver>& together);

  CommonKnowledge common_;
  const FleetBeliefs& beliefs_;
  Fleet& fleet_;
  RoadSigns& signs_;
  TrafficSource& traffic_;
  std::span<const double> truth_;
  std::vector<std::optional<LocalAgentView>> views_;
};

}  // namespace roadsense
