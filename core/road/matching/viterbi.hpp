#pragma once

#include <span>
#include <vector>

#include "core/road/matching/route_search.hpp"
#include "core/road/matching/track.hpp"

// The hidden Markov model of Newson and Krumm (2009). A hidden state is a place on a road near a
// fix. It is likelier the nearer it is, and a move between two is likelier the less the route is
// longer than the straight line. Three moves are added to theirs, each at a fixed cost: passing
// over a fix, starting afresh anywhere, and turning round. So an outlier, a road that the map lacks
// or a turn that it forbids bends no route.
namespace roadsense {

/// No vehicle drives faster.
inline constexpr double kTopSpeedMps = 70;

struct TripFacts {
  /// The standard deviation of a fix, east and north.
  double sd_m = 0;
  /// How far from its road a fix may lie.
  double reach_m = 0;
  /// The ways that are closed to cars and open to buses. May be null.
  const RoadIndex* bus_ways = nullptr;
  bool is_bus = false;
};

/// Successive fixes so close together that they are one observation of the model.
struct FixCluster {
  std::span<const Fix> fixes;
  Point centre;

  double middle_s() const { return (fixes.front().time_s + fixes.back().time_s) / 2; }
};

struct MatchedCluster {
  FixCluster cluster;
  RoadPlace place;
  /// The reach of the search that found the route here, which finds it again.
  double searched_m = 0;
  enum class Move { fresh_start, same_segment, route, turn_back } move = Move::fresh_start;
};

/// The likeliest places of one trip's fixes, without those that fit no route. A cluster at which
/// the vehicle turned round stands twice, once for each direction.
std::vector<MatchedCluster> likeliest_places(std::span<const Fix> trip, const Network& network,
                                             const RoadIndex& index, RouteSearch& search,
                                             TripFacts facts);

}  // namespace roadsense
