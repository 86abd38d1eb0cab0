#pragma once

#include <memory>

#include "sim/io/basemap/basemap.hpp"
#include "sim/io/geo/road_map.hpp"
#include "sim/io/network/options.hpp"

namespace roadsense {

/// From the OpenStreetMap extract or the generated city that `map` was made from. For any other
/// network, or with `bare`, it has at most a credit.
std::shared_ptr<const Basemap> read_basemap(const NetworkOptions& options, const RoadMap& map,
                                            bool bare = false);

}  // namespace roadsense
