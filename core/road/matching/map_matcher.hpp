#pragma once

#include <optional>
#include <span>
#include <vector>

#include "core/road/matching/viterbi.hpp"

namespace roadsense {

/// Cuts fixes, which are by vehicle and then by time, at each change of vehicle and each silence:
/// three minutes, or for a vehicle that reports seldom, three of its intervals up to ten minutes.
std::vector<std::span<const Fix>> split_into_trips(std::span<const Fix> fixes);

/// Finds the roads that a trip drove. For one thread at a time.
class MapMatcher {
 public:
  /// `reach_m` is how far a fix may lie from its road. `bus_ways` are the lines, each in its
  /// direction, along which buses may go and cars may not: fixes on them are matched to no road.
  MapMatcher(const Network& network, double reach_m,
             std::span<const std::vector<Point>> bus_ways = {});

  /// From the fixes' positions. A trip that leaves the network or turns round has several tracks.
  std::vector<Track> match(std::span<const Fix> trip, bool is_bus = false);
  /// From the segments that the fixes name. A fix that names none ends a track.
  std::vector<Track> join(std::span<const Fix> trip);

  bool has_road_near(Point point) const { return !index_.near(point, reach_m_).empty(); }

 private:
  std::vector<Track> tracks_of(std::span<const Fix> trip, double sd_m, bool is_bus);
  void add_leg(Track& track, SegmentIndex s) const;
  bool extend_route(Track& track, SegmentIndex to, double reach_m);
  Track track_through(std::span<const MatchedCluster> places, bool ends_in_turn);
  void add_point(Track& track, const Fix& fix, std::size_t near_leg, double near_m) const;
  double along_m(const Fix& fix) const;

  const Network& network_;
  double reach_m_;
  RoadIndex index_;
  RouteSearch search_;
  std::optional<Network> bus_ways_;
  std::optional<RoadIndex> bus_way_index_;
};

}  // namespace roadsense
