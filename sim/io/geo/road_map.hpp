#pragma once

#include <cstdint>
#include <memory>
#include <roadsense/network.hpp>
#include <string>
#include <utility>
#include <vector>

#include "core/road/demand_table.hpp"
#include "core/road/junctions.hpp"

namespace roadsense {

class Projection;

struct LeftOut {
  std::string reason;
  std::size_t count = 0;
};

/// The part of an OpenStreetMap way that a segment is.
struct OsmStretch {
  std::string segment;
  /// 0 if the source does not say.
  std::int64_t way = 0;
  /// In driving order.
  std::vector<std::int64_t> nodes;
};

struct RoadMap {
  Network network;
  /// Null where the network has no place on Earth.
  std::shared_ptr<const Projection> projection;
  std::vector<LeftOut> left_out;
  /// Sorted ids of roads that the source has and the network lacks. Speeds may well name them.
  std::vector<std::string> left_out_ids;
  /// These two may also name segments that were cut away.
  std::vector<OsmStretch> osm_stretches;
  /// The ids of the segments that a turn restriction added, each with that of the same road.
  std::vector<std::pair<std::string, std::string>> copies;
  /// The lines, each in its direction of driving, along which buses may go and cars may not.
  std::vector<std::vector<Point>> bus_ways;
  /// These two may also name segments that were cut away.
  std::vector<Zone> zones;
  std::vector<StatedTurn> turns;
};

}  // namespace roadsense
