#pragma once

#include <filesystem>

#include "core/base/warn.hpp"
#include "sim/io/geo/road_map.hpp"
#include "sim/io/places/cover.hpp"
#include "sim/io/table/options.hpp"
#include "sim/io/text/id_index.hpp"

namespace roadsense {

/// A list of detectors, or of a vendor's links.
struct Locations {
  /// Gives places in `covers`.
  IdIndex ids;
  /// Empty for one that matched no segment.
  std::vector<Cover> covers;
  /// NaN for a detector at one position.
  std::vector<double> lengths_m;
};

Locations read_locations(const std::filesystem::path& file, const TableOptions& options,
                         const RoadMap& map, const Warn& warn);

}  // namespace roadsense
