#pragma once

#include <roadsense/random.hpp>
#include <span>
#include <utility>
#include <vector>

#include "core/road/demand_table.hpp"
#include "sim/traffic/vehicles/road_layout.hpp"

namespace roadsense::vehicles {

struct Route {
  /// kNone if there is no way.
  SegmentIndex first = kNone;
  std::vector<TurnIndex> turns;
};

/// Finds quick routes for many trips at once. Trips to one district share a tree of shortest paths,
/// and only the last stretch is searched for each. Any number of threads may ask.
class Router {
 public:
  struct Request {
    TripEnd from = 0;
    TripEnd to = 0;
  };

  /// The layout must outlive it.
  Router(const RoadLayout& layout, std::vector<DemandTable::ZoneRoads> zones);

  /// `costs_s` go by turn, and include the segment that it leads to. An infinite one is closed.
  std::vector<Route> routes(std::span<const Request> requests,
                            std::span<const float> costs_s) const;

  /// The segments of a trip's ends. Of a zone's, it draws one.
  std::pair<SegmentIndex, SegmentIndex> ends_of(const Request& trip, Random& random) const;

  /// Compact parts of the network, with about equal numbers of segments.
  const std::vector<std::vector<SegmentIndex>>& districts() const { return districts_; }

 private:
  class Search;

  const RoadLayout& layout_;
  std::vector<DemandTable::ZoneRoads> zones_;
  std::vector<std::vector<SegmentIndex>> districts_;
  std::vector<std::uint32_t> district_of_;
};

}  // namespace roadsense::vehicles
