#pragma once

#include <map>
#include <optional>

#include "core/road/demand_table.hpp"
#include "core/road/reach.hpp"
#include "core/road/road_index.hpp"
#include "sim/io/geo/segment_finder.hpp"

namespace roadsense {
/// Finds where trips begin and end, by a segment's id, a zone's, or a position. For one thread.
class TripEnds {
 public:
  static constexpr double kFurthestRoadM = 1000;

  /// The map must outlive it.
  explicit TripEnds(const RoadMap& map);

  std::optional<TripEnd> segment(const std::string& id) const { return segments_.find(id); }
  std::optional<TripEnd> zone(const std::string& id);
  /// The nearest road from which a trip can start, or on which it can end. Empty if none is near.
  std::optional<TripEnd> near(Point place, bool is_origin);

  bool is_zone(TripEnd end) const { return end >= map_.network.size(); }
  bool has_route(TripEnd from, TripEnd to) const;
  /// Those that were found, as the trips' ends number them.
  std::vector<DemandTable::ZoneRoads> take_zones() { return std::move(zones_); }

 private:
  const RoadMap& map_;
  SegmentFinder segments_;
  Reach reach_;
  std::optional<RoadIndex> roads_;
  IdIndex zone_ids_;
  /// By its place in the map.
  std::map<std::size_t, TripEnd> zone_ends_;
  std::vector<DemandTable::ZoneRoads> zones_;
};

}  // namespace roadsense
