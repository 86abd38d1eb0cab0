#pragma once

#include <cstdint>
#include <roadsense/network.hpp>
#include <string>
#include <vector>

namespace roadsense {

/// An area where trips begin and end, as a network's source names it.
struct Zone {
  std::string id;
  /// The ids of the segments that lead out of it, and of those that lead in.
  std::vector<std::string> exits;
  std::vector<std::string> entries;
};

/// Where a trip begins or ends: at the start of the first segment that it drives, and at the end of
/// its last. A number past the network's segments is that of a zone.
using TripEnd = std::uint32_t;

/// Demand as a user gave it: single trips, or a matrix of trips an hour.
struct DemandTable {
  struct Row {
    /// From the start of the run. A matrix has none.
    double time_s = 0;
    TripEnd from = 0;
    TripEnd to = 0;
    double trips = 1;
  };
  struct ZoneRoads {
    std::vector<SegmentIndex> exits;
    std::vector<SegmentIndex> entries;
  };

  bool is_matrix = false;
  /// In time order.
  std::vector<Row> rows;
  std::vector<ZoneRoads> zones;
};

}  // namespace roadsense
